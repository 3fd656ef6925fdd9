variable "target" {}

resource "aws_route" "right" {
  route_table_id            = "rtb-1"
  destination_cidr_block    = "10.1.0.0/16"
  vpc_peering_connection_id = "pcx-1"
}

resource "aws_route" "unknown" {
  route_table_id         = "rtb-1"
  destination_cidr_block = "10.2.0.0/16"
  gateway_id             = var.target
}
