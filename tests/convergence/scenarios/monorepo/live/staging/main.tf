provider "aws" {
  region = "us-east-1"

  ignore_tags {
    key_prefixes = ["kubernetes.io/"]
  }
}

module "cluster" {
  source = "../../modules/cluster"
  count  = 1

  environment = "staging${count.index}"
  pools       = ["web"]
  region      = "us-west-2"
}
