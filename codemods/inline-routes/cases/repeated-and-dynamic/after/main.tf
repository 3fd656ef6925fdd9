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
}

resource "aws_route" "zone_default" {
  count = 2

  route_table_id         = aws_route_table.zone[count.index].id
  destination_cidr_block = "0.0.0.0/0"
  nat_gateway_id         = "nat-${count.index}"
}

resource "aws_route" "zone_partner" {
  route_table_id            = aws_route_table.zone[0].id
  destination_cidr_block    = "172.16.0.0/12"
  vpc_peering_connection_id = "pcx-1"
}

resource "aws_route_table" "tier" {
  for_each = toset(["app"])

  vpc_id = "vpc-1"
}

resource "aws_route" "tier_routes" {
  for_each = merge(flatten([
    for table_key, table in toset(["app"]) : [
      for route in local.routes : { "${table_key}/${coalesce(try(route.cidr, null), try(route.ipv6, null))}" = { table = table_key, route = route } }
    ]
  ])...)

  route_table_id              = aws_route_table.tier[each.value.table].id
  destination_cidr_block      = lookup(each.value.route, "cidr", null)
  destination_ipv6_cidr_block = lookup(each.value.route, "ipv6", null)
  transit_gateway_id          = lookup(each.value.route, "transit", "") != "" ? lookup(each.value.route, "transit", "") : null
  vpc_peering_connection_id   = lookup(each.value.route, "peer", null)
}

resource "aws_route" "tier_partner" {
  route_table_id            = aws_route_table.tier["app"].id
  destination_cidr_block    = "172.16.0.0/12"
  vpc_peering_connection_id = "pcx-1"
}

resource "aws_route_table" "single" {
  vpc_id = "vpc-1"
}

resource "aws_route" "single_peers" {
  for_each = local.peers

  route_table_id            = aws_route_table.single.id
  destination_cidr_block    = each.key
  vpc_peering_connection_id = each.value
}

resource "aws_route" "single_partner" {
  route_table_id            = aws_route_table.single.id
  destination_cidr_block    = "172.16.0.0/12"
  vpc_peering_connection_id = "pcx-1"
}
