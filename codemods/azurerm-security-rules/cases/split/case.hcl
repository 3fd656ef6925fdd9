states = ["state.json"]

findings = ["drift azurerm_network_security_group.app"]

imports = ["azurerm_network_security_rule.app_first /subscriptions/1/resourceGroups/data/providers/Microsoft.Network/networkSecurityGroups/app/securityRules/first"]
