states = ["state.json"]

findings = ["drift azurerm_virtual_network.app"]

imports = ["azurerm_subnet.app_first /subscriptions/1/resourceGroups/data/providers/Microsoft.Network/virtualNetworks/app/subnets/first"]
