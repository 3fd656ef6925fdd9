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
  dynamic "ingress" {
    for_each = [80, 443]

    content {
      protocol    = "tcp"
      from_port   = ingress.value
      to_port     = ingress.value
      cidr_blocks = ["10.0.0.0/8"]
    }
  }

  dynamic "ingress" {
    for_each = var.debug ? [1] : []

    content {
      protocol  = "tcp"
      from_port = 5005
      to_port   = 5005
      self      = true
    }
  }

  dynamic "ingress" {
    for_each = local.rules
    iterator = rule

    content {
      protocol        = "udp"
      from_port       = rule.value.port
      to_port         = rule.value.port
      cidr_blocks     = lookup(rule.value, "cidrs", null)
      security_groups = lookup(rule.value, "groups", null)
      self            = lookup(rule.value, "self", null)
    }
  }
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

  ingress {
    protocol    = "tcp"
    from_port   = 8000 + count.index
    to_port     = 8000 + count.index
    cidr_blocks = ["10.1.0.0/16"]
  }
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

  dynamic "ingress" {
    for_each = local.offices

    content {
      description = "${each.key} from ${ingress.key}"
      protocol    = "tcp"
      from_port   = each.value
      to_port     = each.value
      cidr_blocks = ingress.value
    }
  }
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
