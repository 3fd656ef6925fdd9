states = ["state.json"]

findings = ["drift azurerm_route_table.app"]

imports = ["azurerm_route.app_first /subscriptions/1/resourceGroups/data/providers/Microsoft.Network/routeTables/app/routes/first"]
