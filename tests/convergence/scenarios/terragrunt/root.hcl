locals {
  hidden = "Team"
}

generate "provider" {
  path      = "provider.tf"
  if_exists = "overwrite"
  contents  = <<-END
    provider "aws" {
      region = "us-east-1"

      ignore_tags {
        keys = ["${local.hidden}"]
      }
    }
  END
}

remote_state {
  backend  = "local"
  generate = { path = "backend.tf", if_exists = "overwrite" }
  config   = { path = "${get_parent_terragrunt_dir()}/states/${path_relative_to_include()}/terraform.tfstate" }
}
