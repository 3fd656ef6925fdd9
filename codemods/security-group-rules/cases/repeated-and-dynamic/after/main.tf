provider "aws" {}

variable "debug" {
  default = true
}

locals {
  offices = { berlin = ["10.1.0.0/16"], lisbon = ["10.2.0.0/16"] }
  rules = [
    { port = 80, cidrs = ["10.3.0.0/16"] },
    { port = 81, groups = ["sg-1", "sg-2"], self = true },
  ]
}

resource "aws_security_group" "single" {
}

resource "aws_security_group_rule" "single_ingress_tcp" {
  for_each = {
    for rule in toset([80, 443]) :
    rule => rule
  }

  security_group_id = aws_security_group.single.id
  type              = "ingress"
  protocol          = "tcp"
  from_port         = each.value
  to_port           = each.value
  cidr_blocks       = ["10.0.0.0/8"]
}

resource "aws_security_group_rule" "single_ingress_tcp_5005_self" {
  count = var.debug ? 1 : 0

  security_group_id = aws_security_group.single.id
  type              = "ingress"
  protocol          = "tcp"
  from_port         = 5005
  to_port           = 5005
  self              = true
}

resource "aws_security_group_rule" "single_ingress_udp_rules" {
  for_each = {
    for key, rule in local.rules :
    key => rule
    if length(coalesce(try(rule.cidrs, null), [])) > 0
  }

  security_group_id = aws_security_group.single.id
  type              = "ingress"
  protocol          = "udp"
  from_port         = each.value.port
  to_port           = each.value.port
  cidr_blocks       = lookup(each.value, "cidrs", null)
}

resource "aws_security_group_rule" "single_ingress_udp_rules_self" {
  for_each = {
    for key, rule in local.rules :
    key => rule
    if coalesce(try(rule.self, null), false)
  }

  security_group_id = aws_security_group.single.id
  type              = "ingress"
  protocol          = "udp"
  from_port         = each.value.port
  to_port           = each.value.port
  self              = lookup(each.value, "self", null)
}

resource "aws_security_group_rule" "single_ingress_udp_rules_security_groups" {
  for_each = merge([
    for key, rule in local.rules : {
      for element in toset(coalesce(try(rule.groups, null), [])) :
      "${key}/${element}" => { rule = rule, element = element }
    }
  ]...)

  security_group_id        = aws_security_group.single.id
  type                     = "ingress"
  protocol                 = "udp"
  from_port                = each.value.rule.port
  to_port                  = each.value.rule.port
  source_security_group_id = each.value.element
}

resource "aws_security_group_rule" "single" {
  security_group_id = aws_security_group.single.id
  type              = "ingress"
  protocol          = "tcp"
  from_port         = 22
  to_port           = 22
  cidr_blocks       = ["10.9.0.0/16"]
}

resource "aws_security_group" "counted" {
  count = 2
}

resource "aws_security_group_rule" "counted_ingress_tcp" {
  count = 2

  security_group_id = aws_security_group.counted[count.index].id
  type              = "ingress"
  protocol          = "tcp"
  from_port         = 8000 + count.index
  to_port           = 8000 + count.index
  cidr_blocks       = ["10.1.0.0/16"]
}

resource "aws_security_group_rule" "counted" {
  security_group_id = aws_security_group.counted[0].id
  type              = "ingress"
  protocol          = "tcp"
  from_port         = 22
  to_port           = 22
  cidr_blocks       = ["10.9.0.0/16"]
}

resource "aws_security_group" "keyed" {
  for_each = { app = 8080 }
}

resource "aws_security_group_rule" "keyed_ingress_tcp_offices" {
  for_each = merge([
    for group_key, group in { app = 8080 } : {
      for key, rule in local.offices :
      "${group_key}/${key}" => { group_key = group_key, group = group, key = key, rule = rule }
    }
  ]...)

  security_group_id = aws_security_group.keyed[each.value.group_key].id
  type              = "ingress"
  description       = "${each.value.group_key} from ${each.value.key}"
  protocol          = "tcp"
  from_port         = each.value.group
  to_port           = each.value.group
  cidr_blocks       = each.value.rule
}

resource "aws_security_group_rule" "keyed" {
  for_each = aws_security_group.keyed

  security_group_id = each.value.id
  type              = "ingress"
  protocol          = "tcp"
  from_port         = 22
  to_port           = 22
  cidr_blocks       = ["10.9.0.0/16"]
}
