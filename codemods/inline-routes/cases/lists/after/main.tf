resource "aws_route_table" "listed" {
  vpc_id = "vpc-1"
}

# Every argument has to be there.
resource "aws_route" "listed_default" {
  route_table_id         = aws_route_table.listed.id
  destination_cidr_block = "0.0.0.0/0"
  gateway_id             = "igw-1"
}

# To the office.
resource "aws_route" "listed_10_8_0_0_16" {
  route_table_id         = aws_route_table.listed.id
  destination_cidr_block = "10.8.0.0/16"
  transit_gateway_id     = "tgw-1" # the hub
}

resource "aws_route" "listed_partner" {
  route_table_id            = aws_route_table.listed.id
  destination_cidr_block    = "172.16.0.0/12"
  vpc_peering_connection_id = "pcx-1"
}

resource "aws_route_table" "emptied" {
  vpc_id = "vpc-1"
}

resource "aws_route" "emptied_partner" {
  route_table_id            = aws_route_table.emptied.id
  destination_cidr_block    = "172.16.0.0/12"
  vpc_peering_connection_id = "pcx-1"
}

resource "aws_default_route_table" "main" {
  default_route_table_id = "rtb-0"
}

resource "aws_route" "main_default" {
  route_table_id         = aws_default_route_table.main.id
  destination_cidr_block = "0.0.0.0/0"
  gateway_id             = "igw-1"
}

resource "aws_route" "main_partner" {
  route_table_id            = aws_default_route_table.main.id
  destination_cidr_block    = "172.16.0.0/12"
  vpc_peering_connection_id = "pcx-1"
}
