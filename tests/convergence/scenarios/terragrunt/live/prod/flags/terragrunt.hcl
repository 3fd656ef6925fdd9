include "root" {
  path = find_in_parent_folders("root.hcl")
}

terraform {
  source = "../../../modules//batch"

  extra_arguments "own" {
    commands           = ["plan", "apply"]
    required_var_files = ["${get_terragrunt_dir()}/own.tfvars"]
  }
}

inputs = {
  name = "loses"
}
