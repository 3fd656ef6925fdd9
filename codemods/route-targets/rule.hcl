version = 1

rule {
  resource = ["aws_route", "aws_route_table.route", "aws_default_route_table.route"]
  cause    = "AWS reports an internet or VPN gateway as `gateway_id`, so every plan updates this route"

  when {
    argument    = ["nat_gateway_id", "transit_gateway_id", "vpc_peering_connection_id", "egress_only_gateway_id", "network_interface_id", "vpc_endpoint_id"]
    starts_with = ["igw-", "vgw-"]
    refers_to   = ["aws_internet_gateway.id", "aws_vpn_gateway.id", "module.igw_id", "module.vgw_id"]
  }

  rename { to = "gateway_id" }
}

# route-nat-gateway covers `gateway_id`.
rule {
  resource = ["aws_route", "aws_route_table.route", "aws_default_route_table.route"]
  cause    = "AWS reports a NAT gateway as `nat_gateway_id`, so every plan updates this route"

  when {
    argument    = ["transit_gateway_id", "vpc_peering_connection_id", "egress_only_gateway_id", "network_interface_id", "vpc_endpoint_id"]
    starts_with = "nat-"
    refers_to   = ["aws_nat_gateway.id", "aws_nat_gateways.ids", "module.natgw_ids"]
  }

  rename { to = "nat_gateway_id" }
}

rule {
  resource = ["aws_route", "aws_route_table.route", "aws_default_route_table.route"]
  cause    = "AWS reports a transit gateway as `transit_gateway_id`, so every plan updates this route"

  when {
    argument    = ["gateway_id", "nat_gateway_id", "vpc_peering_connection_id", "egress_only_gateway_id", "network_interface_id", "vpc_endpoint_id"]
    starts_with = "tgw-"
    refers_to   = ["aws_ec2_transit_gateway.id", "module.ec2_transit_gateway_id"]
  }

  rename { to = "transit_gateway_id" }
}

rule {
  resource = ["aws_route", "aws_route_table.route", "aws_default_route_table.route"]
  cause    = "AWS reports a peering connection as `vpc_peering_connection_id`, so every plan updates this route"

  when {
    argument    = ["gateway_id", "nat_gateway_id", "transit_gateway_id", "egress_only_gateway_id", "network_interface_id", "vpc_endpoint_id"]
    starts_with = "pcx-"
    refers_to   = ["aws_vpc_peering_connection.id", "aws_vpc_peering_connection_accepter.id"]
  }

  rename { to = "vpc_peering_connection_id" }
}

rule {
  resource = ["aws_route", "aws_route_table.route", "aws_default_route_table.route"]
  cause    = "AWS reports an egress-only gateway as `egress_only_gateway_id`, so every plan updates this route"

  when {
    argument    = ["gateway_id", "nat_gateway_id", "transit_gateway_id", "vpc_peering_connection_id", "network_interface_id", "vpc_endpoint_id"]
    starts_with = "eigw-"
    refers_to   = "aws_egress_only_internet_gateway.id"
  }

  rename { to = "egress_only_gateway_id" }
}

rule {
  resource = ["aws_route", "aws_route_table.route", "aws_default_route_table.route"]
  cause    = "AWS reports a network interface as `network_interface_id`, so every plan updates this route"

  when {
    argument    = ["gateway_id", "nat_gateway_id", "transit_gateway_id", "vpc_peering_connection_id", "egress_only_gateway_id", "vpc_endpoint_id"]
    starts_with = "eni-"
    refers_to   = ["aws_network_interface.id", "aws_instance.primary_network_interface_id"]
  }

  rename { to = "network_interface_id" }
}

rule {
  resource = ["aws_route", "aws_route_table.route", "aws_default_route_table.route"]
  cause    = "AWS reports a VPC endpoint as `vpc_endpoint_id`, so every plan updates this route"

  when {
    argument    = ["gateway_id", "nat_gateway_id", "transit_gateway_id", "vpc_peering_connection_id", "egress_only_gateway_id", "network_interface_id"]
    starts_with = "vpce-"
    refers_to   = "aws_vpc_endpoint.id"
  }

  rename { to = "vpc_endpoint_id" }
}
