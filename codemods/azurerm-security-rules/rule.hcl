version = 1

pair {
  parent    = "azurerm_network_security_group"
  block     = "security_rule"
  child     = "azurerm_network_security_rule"
  nouns     = ["security group", "rule"]
  link      = { network_security_group_name = "name", resource_group_name = "resource_group_name" }
  key       = "name"
  import_id = "${parent.id}/securityRules/${name}"
}
