terraform {
  source = "../../modules//node-group"
}

generate "provider" {
  path      = "provider.tf"
  if_exists = "overwrite"
  contents  = <<-EOF
    provider "aws" {
      region = "us-east-1"

      ignore_tags {
        key_prefixes = ["kubernetes.io/"]
      }
    }
  EOF
}

inputs = {
  cluster = "edge"
  name    = "ingress"
  ami     = "ami-12c6146b"
}
