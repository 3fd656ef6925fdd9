include "root" {
  path = find_in_parent_folders("root.hcl")
}

terraform {
  source = "${path_relative_from_include()}/modules//web"
}

inputs = {
  name = run_cmd("--terragrunt-quiet", "echo", "from-a-command")
}
