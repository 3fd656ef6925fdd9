provider "aws" {}

module "pools" {
  source = "./pools"
}

output "teams" {
  value = [module.pools.read.tag]
}

output "arn" {
  value = module.pools.unread.arn
}
