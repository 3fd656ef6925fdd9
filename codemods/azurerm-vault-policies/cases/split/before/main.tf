resource "azurerm_key_vault" "app" {
  name                = "app"
  location            = "northeurope"
  resource_group_name = "data"
  sku_name            = "standard"
  tenant_id           = "00000000-0000-0000-0000-000000000001"

  access_policy {
    tenant_id          = "00000000-0000-0000-0000-000000000001"
    object_id          = "00000000-0000-0000-0000-000000000200"
    secret_permissions = ["Get"]
  }
}

resource "azurerm_key_vault_access_policy" "extra" {
  key_vault_id = azurerm_key_vault.app.id

  tenant_id          = "00000000-0000-0000-0000-000000000001"
  object_id          = "00000000-0000-0000-0000-000000000210"
  secret_permissions = ["Get"]
}
