resource "aws_route" "listed_partner" {
  route_table_id            = aws_route_table.listed.id
  destination_cidr_block    = "172.16.0.0/12"
  vpc_peering_connection_id = "pcx-1"
}

resource "aws_route" "single_partner" {
  route_table_id            = aws_route_table.single.id
  destination_cidr_block    = "172.16.0.0/12"
  vpc_peering_connection_id = "pcx-1"
}
