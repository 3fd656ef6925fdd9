provider "aws" {}

module "network" {
  source = "./network"
}

resource "aws_route" "vpn" {
  route_table_id            = module.network.table
  destination_cidr_block    = "172.16.0.0/12"
  vpc_peering_connection_id = "pcx-1"
}
