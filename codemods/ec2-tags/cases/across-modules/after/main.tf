module "network" {
  source = "./network"
}

resource "aws_ec2_tag" "role" {
  resource_id = module.network.subnet_id
  key         = "Role"
  value       = "1"
}
