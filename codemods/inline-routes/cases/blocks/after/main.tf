resource "aws_route_table" "public" {
  vpc_id = "vpc-1"

  tags = { Name = "public" }
}

# The way out.
resource "aws_route" "public_default" {
  route_table_id         = aws_route_table.public.id
  destination_cidr_block = "0.0.0.0/0"
  gateway_id             = "igw-1" # shared
}

resource "aws_route" "public_default_ipv6" {
  route_table_id              = aws_route_table.public.id
  destination_ipv6_cidr_block = "::/0"
  egress_only_gateway_id      = "eigw-1"
}

resource "aws_route" "public_pl_1" {
  route_table_id             = aws_route_table.public.id
  destination_prefix_list_id = "pl-1"
  transit_gateway_id         = "tgw-1"
}

# Not applied yet, so there is nothing to import.
resource "aws_route" "public_10_9_0_0_16" {
  route_table_id         = aws_route_table.public.id
  destination_cidr_block = "10.9.0.0/16"
  transit_gateway_id     = "tgw-1"
}

resource "aws_route" "public_partner" {
  route_table_id            = aws_route_table.public.id
  destination_cidr_block    = "172.16.0.0/12"
  vpc_peering_connection_id = "pcx-1"
}
