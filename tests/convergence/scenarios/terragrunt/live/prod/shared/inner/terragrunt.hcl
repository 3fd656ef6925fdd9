include "root" {
  path = find_in_parent_folders("root.hcl")
}

terraform {
  source = "${get_path_to_repo_root()}/modules//batch"
}

inputs = {
  name = replace(path_relative_to_include(), "/", "-")
}
