resource "aws_route_table" "listed" {
  vpc_id = "vpc-1"

  # Every argument has to be there.
  route = [
    {
      carrier_gateway_id         = null
      cidr_block                 = "0.0.0.0/0"
      core_network_arn           = null
      destination_prefix_list_id = null
      egress_only_gateway_id     = null
      gateway_id                 = "igw-1"
      ipv6_cidr_block            = null
      local_gateway_id           = null
      nat_gateway_id             = ""
      network_interface_id       = null
      transit_gateway_id         = null
      vpc_endpoint_id            = null
      vpc_peering_connection_id  = null
    },
    # To the office.
    {
      carrier_gateway_id         = null
      cidr_block                 = "10.8.0.0/16"
      core_network_arn           = null
      destination_prefix_list_id = null
      egress_only_gateway_id     = null
      gateway_id                 = null
      ipv6_cidr_block            = null
      local_gateway_id           = null
      nat_gateway_id             = null
      network_interface_id       = null
      transit_gateway_id         = "tgw-1" # the hub
      vpc_endpoint_id            = null
      vpc_peering_connection_id  = null
    },
  ]
}

resource "aws_route" "listed_partner" {
  route_table_id            = aws_route_table.listed.id
  destination_cidr_block    = "172.16.0.0/12"
  vpc_peering_connection_id = "pcx-1"
}

resource "aws_route_table" "emptied" {
  vpc_id = "vpc-1"
  route  = []
}

resource "aws_route" "emptied_partner" {
  route_table_id            = aws_route_table.emptied.id
  destination_cidr_block    = "172.16.0.0/12"
  vpc_peering_connection_id = "pcx-1"
}

resource "aws_default_route_table" "main" {
  default_route_table_id = "rtb-0"

  route {
    cidr_block = "0.0.0.0/0"
    gateway_id = "igw-1"
  }
}

resource "aws_route" "main_partner" {
  route_table_id            = aws_default_route_table.main.id
  destination_cidr_block    = "172.16.0.0/12"
  vpc_peering_connection_id = "pcx-1"
}
