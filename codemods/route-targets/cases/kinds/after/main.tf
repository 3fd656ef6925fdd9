resource "aws_ec2_transit_gateway" "hub" {}

resource "aws_vpn_gateway" "office" {}

resource "aws_route" "peer" {
  route_table_id            = "rtb-1"
  destination_cidr_block    = "10.1.0.0/16"
  vpc_peering_connection_id = "pcx-1"
}

resource "aws_route_table" "spoke" {
  vpc_id = "vpc-1"

  route {
    cidr_block         = "0.0.0.0/0"
    transit_gateway_id = aws_ec2_transit_gateway.hub.id
  }

  route {
    cidr_block = "192.168.0.0/16"
    gateway_id = aws_vpn_gateway.office.id
  }
}
