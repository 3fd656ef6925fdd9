findings = ["manual azurerm_virtual_network.app"]

reasons = ["azurerm_subnet takes no security group"]
