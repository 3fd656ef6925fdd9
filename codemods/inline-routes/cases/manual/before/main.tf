variable "routes" {}

resource "aws_vpc" "new" {}

resource "aws_route_table" "twice" {
  vpc_id = "vpc-1"

  route {
    cidr_block = "172.16.0.0/12"
    gateway_id = "igw-1"
  }
}

resource "aws_route" "twice_partner" {
  route_table_id            = aws_route_table.twice.id
  destination_cidr_block    = "172.16.0.0/12"
  vpc_peering_connection_id = "pcx-1"
}

resource "aws_route_table" "local" {
  vpc_id = "vpc-1"

  route {
    cidr_block = "10.0.0.0/16"
    gateway_id = "local"
  }
}

resource "aws_route" "local_partner" {
  route_table_id            = aws_route_table.local.id
  destination_cidr_block    = "172.16.0.0/12"
  vpc_peering_connection_id = "pcx-1"
}

resource "aws_route_table" "late" {
  vpc_id = "vpc-1"

  dynamic "route" {
    for_each = [aws_vpc.new.ipv6_cidr_block]

    content {
      ipv6_cidr_block = route.value
      gateway_id      = "igw-1"
    }
  }
}

resource "aws_route" "late_partner" {
  route_table_id            = aws_route_table.late.id
  destination_cidr_block    = "172.16.0.0/12"
  vpc_peering_connection_id = "pcx-1"
}

resource "aws_route_table" "read" {
  vpc_id = "vpc-1"

  route {
    cidr_block = "0.0.0.0/0"
    gateway_id = "igw-1"
  }
}

resource "aws_route" "read_partner" {
  route_table_id            = aws_route_table.read.id
  destination_cidr_block    = "172.16.0.0/12"
  vpc_peering_connection_id = "pcx-1"
}

output "destinations" {
  value = aws_route_table.read.route[*].cidr_block
}

resource "aws_route_table" "computed" {
  vpc_id = "vpc-1"
  route  = var.routes
}

resource "aws_route" "computed_partner" {
  route_table_id            = aws_route_table.computed.id
  destination_cidr_block    = "172.16.0.0/12"
  vpc_peering_connection_id = "pcx-1"
}
