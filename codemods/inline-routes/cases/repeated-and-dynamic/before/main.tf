provider "aws" {}

locals {
  peers = { "10.2.0.0/16" = "pcx-2" }
  routes = [
    { cidr = "10.1.0.0/16", transit = "tgw-1" },
    { ipv6 = "fd00::/8", peer = "pcx-3" },
  ]
}

resource "aws_route_table" "zone" {
  count = 2

  vpc_id = "vpc-1"

  route {
    cidr_block     = "0.0.0.0/0"
    nat_gateway_id = "nat-${count.index}"
  }
}

resource "aws_route" "zone_partner" {
  route_table_id            = aws_route_table.zone[0].id
  destination_cidr_block    = "172.16.0.0/12"
  vpc_peering_connection_id = "pcx-1"
}

resource "aws_route_table" "tier" {
  for_each = toset(["app"])

  vpc_id = "vpc-1"

  dynamic "route" {
    for_each = local.routes

    content {
      cidr_block                = lookup(route.value, "cidr", null)
      ipv6_cidr_block           = lookup(route.value, "ipv6", null)
      transit_gateway_id        = lookup(route.value, "transit", "")
      vpc_peering_connection_id = lookup(route.value, "peer", null)
    }
  }
}

resource "aws_route" "tier_partner" {
  route_table_id            = aws_route_table.tier["app"].id
  destination_cidr_block    = "172.16.0.0/12"
  vpc_peering_connection_id = "pcx-1"
}

resource "aws_route_table" "single" {
  vpc_id = "vpc-1"

  dynamic "route" {
    for_each = local.peers
    iterator = peer

    content {
      cidr_block                = peer.key
      vpc_peering_connection_id = peer.value
    }
  }
}

resource "aws_route" "single_partner" {
  route_table_id            = aws_route_table.single.id
  destination_cidr_block    = "172.16.0.0/12"
  vpc_peering_connection_id = "pcx-1"
}
