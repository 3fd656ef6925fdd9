resource "azurerm_network_security_group" "app" {
  name                = "app"
  location            = "northeurope"
  resource_group_name = "data"
}

resource "azurerm_network_security_rule" "extra" {
  network_security_group_name = azurerm_network_security_group.app.name
  resource_group_name         = "data"

  name                       = "extra"
  priority                   = 210
  direction                  = "Inbound"
  access                     = "Allow"
  protocol                   = "Tcp"
  source_address_prefix      = "*"
  source_port_range          = "*"
  destination_address_prefix = "*"
  destination_port_range     = "210"
}
