resource "aws_route_table" "private" {
  vpc_id = "vpc-1"

  route = [
    {
      carrier_gateway_id         = null
      cidr_block                 = "0.0.0.0/0"
      core_network_arn           = null
      destination_prefix_list_id = null
      egress_only_gateway_id     = null
      nat_gateway_id             = "nat-0123456789abcdef0"
      ipv6_cidr_block            = null
      local_gateway_id           = null
      gateway_id                 = null
      network_interface_id       = null
      transit_gateway_id         = null
      vpc_endpoint_id            = null
      vpc_peering_connection_id  = null
    },
  ]
}
