resource "aws_network_acl" "other_direction" {
  vpc_id = "vpc-1"

  ingress {
    rule_no    = 100
    action     = "allow"
    protocol   = "tcp"
    cidr_block = "10.0.0.0/8"
    from_port  = 443
    to_port    = 443
  }
}

resource "aws_network_acl_rule" "other_direction" {
  network_acl_id = aws_network_acl.other_direction.id
  egress         = true
  rule_number    = 100
  rule_action    = "deny"
  protocol       = "-1"
  cidr_block     = "10.9.0.0/16"
}
