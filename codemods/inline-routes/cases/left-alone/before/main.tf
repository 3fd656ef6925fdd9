provider "aws" {}

variable "peered" {
  default = false
}

resource "aws_route_table" "alone" {
  vpc_id = "vpc-1"

  route {
    cidr_block = "0.0.0.0/0"
    gateway_id = "igw-1"
  }
}

resource "aws_route_table" "bare" {
  vpc_id = "vpc-1"
}

resource "aws_route" "bare_partner" {
  route_table_id            = aws_route_table.bare.id
  destination_cidr_block    = "172.16.0.0/12"
  vpc_peering_connection_id = "pcx-1"
}

resource "aws_route_table" "ignoring" {
  vpc_id = "vpc-1"

  route {
    cidr_block = "0.0.0.0/0"
    gateway_id = "igw-1"
  }

  lifecycle {
    ignore_changes = [route]
  }
}

resource "aws_route" "ignoring_partner" {
  route_table_id            = aws_route_table.ignoring.id
  destination_cidr_block    = "172.16.0.0/12"
  vpc_peering_connection_id = "pcx-1"
}

resource "aws_route_table" "empty" {
  vpc_id = "vpc-1"

  dynamic "route" {
    for_each = []

    content {
      cidr_block = route.value
      gateway_id = "igw-1"
    }
  }
}

resource "aws_route" "empty_partner" {
  route_table_id            = aws_route_table.empty.id
  destination_cidr_block    = "172.16.0.0/12"
  vpc_peering_connection_id = "pcx-1"
}

resource "aws_route_table" "agreeing" {
  vpc_id = "vpc-1"

  route {
    cidr_block                = "172.16.0.0/12"
    vpc_peering_connection_id = "pcx-1"
  }
}

resource "aws_route" "agreeing_partner" {
  route_table_id            = aws_route_table.agreeing.id
  destination_cidr_block    = "172.16.0.0/12"
  vpc_peering_connection_id = "pcx-1"
}

resource "aws_route_table" "switched_off" {
  vpc_id = "vpc-1"

  route {
    cidr_block = "0.0.0.0/0"
    gateway_id = "igw-1"
  }
}

resource "aws_route" "switched_off_partner" {
  count = var.peered ? 1 : 0

  route_table_id            = aws_route_table.switched_off.id
  destination_cidr_block    = "172.16.0.0/12"
  vpc_peering_connection_id = "pcx-1"
}
