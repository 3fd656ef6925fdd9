variable "environment" {
  type = string
}

variable "pools" {
  type = set(string)
}

variable "region" {
  type    = string
  default = null
}

locals {
  cluster = lower(format("%s-main", var.environment))
}

module "pool" {
  source   = "../pool"
  for_each = var.pools

  name    = join("-", [local.cluster, each.key])
  cluster = local.cluster
  region  = var.region
}
