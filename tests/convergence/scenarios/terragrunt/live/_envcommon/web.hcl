locals {
  env    = read_terragrunt_config(find_in_parent_folders("env.hcl")).locals
  source = "${dirname(find_in_parent_folders("root.hcl"))}/modules//web"
}

inputs = {
  name = "${local.env.name}-${local.env.unit}"
}
