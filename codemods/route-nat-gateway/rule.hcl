version = 1

rule {
  resource = "aws_route"
  cause    = "AWS reports a NAT gateway as `nat_gateway_id`, so every plan updates this route"

  when {
    argument    = "gateway_id"
    starts_with = "nat-"
    refers_to   = ["aws_nat_gateway.id", "aws_nat_gateways.ids", "module.natgw_ids"]
  }

  rename {
    argument = "gateway_id"
    to       = "nat_gateway_id"
  }
}

rule {
  resource = ["aws_route_table", "aws_default_route_table"]
  block    = "route"
  cause    = "AWS reports a NAT gateway as `nat_gateway_id`, so every plan updates this route"

  when {
    argument    = "gateway_id"
    starts_with = "nat-"
    refers_to   = ["aws_nat_gateway.id", "aws_nat_gateways.ids", "module.natgw_ids"]
  }

  rename {
    argument = "gateway_id"
    to       = "nat_gateway_id"
  }
}
