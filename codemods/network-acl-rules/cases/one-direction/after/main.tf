resource "aws_network_acl" "app" {
  vpc_id = "vpc-1"

  egress {
    rule_no    = 100
    action     = "allow"
    protocol   = "tcp"
    cidr_block = "10.0.0.0/8"
    from_port  = 443
    to_port    = 443
  }
}

resource "aws_network_acl_rule" "app_ingress_100" {
  network_acl_id = aws_network_acl.app.id
  egress         = false
  rule_number    = 100
  rule_action    = "allow"
  protocol       = "tcp"
  cidr_block     = "10.0.0.0/8"
  from_port      = 443
  to_port        = 443
}

resource "aws_network_acl_rule" "app_rules" {
  for_each = merge([
    for key, value in ["10.1.0.0/16", "10.2.0.0/16"] : { (110 + key) = { key = key, value = value } }
  ]...)

  network_acl_id = aws_network_acl.app.id
  egress         = false
  rule_number    = 110 + each.value.key
  rule_action    = "allow"
  protocol       = "-1"
  cidr_block     = each.value.value
  from_port      = 0
  to_port        = 0
}

resource "aws_network_acl_rule" "app" {
  network_acl_id = aws_network_acl.app.id
  rule_number    = 90
  rule_action    = "deny"
  protocol       = "-1"
  cidr_block     = "10.9.0.0/16"
}
