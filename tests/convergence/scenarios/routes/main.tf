provider "aws" {
  region = "us-east-1"
}

resource "aws_vpc" "main" {
  cidr_block = "10.0.0.0/16"
}

resource "aws_internet_gateway" "main" {
  vpc_id = aws_vpc.main.id
}

resource "aws_egress_only_internet_gateway" "main" {
  vpc_id = aws_vpc.main.id
}

resource "aws_route_table" "zone" {
  count = 2

  vpc_id = aws_vpc.main.id

  route {
    cidr_block = "0.0.0.0/0"
    gateway_id = aws_internet_gateway.main.id
  }
}

resource "aws_route" "zone" {
  route_table_id         = aws_route_table.zone[0].id
  destination_cidr_block = "172.16.0.0/12"
  gateway_id             = aws_internet_gateway.main.id
}

locals {
  routes = [
    { cidr = "10.8.0.0/16", gateway = aws_internet_gateway.main.id },
    { ipv6 = "::/0", egress = aws_egress_only_internet_gateway.main.id },
  ]
}

resource "aws_route_table" "mixed" {
  vpc_id = aws_vpc.main.id

  dynamic "route" {
    for_each = local.routes

    content {
      cidr_block             = lookup(route.value, "cidr", null)
      ipv6_cidr_block        = lookup(route.value, "ipv6", null)
      gateway_id             = lookup(route.value, "gateway", "")
      egress_only_gateway_id = lookup(route.value, "egress", "")
    }
  }
}

resource "aws_route" "mixed" {
  route_table_id         = aws_route_table.mixed.id
  destination_cidr_block = "172.16.0.0/12"
  gateway_id             = aws_internet_gateway.main.id
}

resource "aws_default_route_table" "main" {
  default_route_table_id = aws_vpc.main.default_route_table_id

  route {
    cidr_block = "10.9.0.0/16"
    gateway_id = aws_internet_gateway.main.id
  }
}

resource "aws_route" "main" {
  route_table_id         = aws_default_route_table.main.id
  destination_cidr_block = "172.16.0.0/12"
  gateway_id             = aws_internet_gateway.main.id
}

module "network" {
  source = "./network"

  vpc     = aws_vpc.main.id
  gateway = aws_internet_gateway.main.id
}

resource "aws_route" "network" {
  route_table_id         = module.network.table
  destination_cidr_block = "172.16.0.0/12"
  gateway_id             = aws_internet_gateway.main.id
}
