states = ["state.json"]

findings = ["drift azurerm_key_vault.app"]

imports = ["azurerm_key_vault_access_policy.app_00000000_0000_0000_0000_000000000200 /subscriptions/1/resourceGroups/data/providers/Microsoft.KeyVault/vaults/app/objectId/00000000-0000-0000-0000-000000000200"]
