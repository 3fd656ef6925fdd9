provider "aws" {}

resource "aws_vpc" "this" {
  cidr_block = "10.8.0.0/16"
}

resource "aws_network_acl" "edge" {
  vpc_id = aws_vpc.this.id

  ingress {
    rule_no    = 100
    action     = "allow"
    protocol   = "tcp"
    cidr_block = "10.8.0.0/16"
    from_port  = 443
    to_port    = 443
  }
}

resource "aws_network_acl_rule" "mail" {
  network_acl_id = aws_network_acl.edge.id
  rule_number    = 200
  rule_action    = "allow"
  protocol       = "tcp"
  cidr_block     = "10.9.0.0/16"
  from_port      = 25
  to_port        = 25
}
