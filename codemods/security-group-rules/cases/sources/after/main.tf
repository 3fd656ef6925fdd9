resource "aws_security_group" "balancer" {}

resource "aws_security_group" "web" {
  name = "web"
}

resource "aws_security_group_rule" "web_egress_all" {
  security_group_id = aws_security_group.web.id
  type              = "egress"
  protocol          = "-1"
  from_port         = 0
  to_port           = 0
  cidr_blocks       = ["0.0.0.0/0"]
  ipv6_cidr_blocks  = ["::/0"]
}

# The public side.
resource "aws_security_group_rule" "web_ingress_tcp_443" {
  security_group_id = aws_security_group.web.id
  type              = "ingress"
  description       = "https"
  protocol          = "TCP"
  from_port         = 443
  to_port           = 443
  cidr_blocks       = ["10.2.0.0/16", "10.1.0.0/16"] # offices
}

resource "aws_security_group_rule" "web_ingress_tcp_443_self" {
  security_group_id = aws_security_group.web.id
  type              = "ingress"
  description       = "https"
  protocol          = "TCP"
  from_port         = 443
  to_port           = 443
  self              = true
}

# In front of it.
resource "aws_security_group_rule" "web_ingress_tcp_443_balancer" {
  security_group_id        = aws_security_group.web.id
  type                     = "ingress"
  description              = "https"
  protocol                 = "TCP"
  from_port                = 443
  to_port                  = 443
  source_security_group_id = aws_security_group.balancer.id
}

# legacy
resource "aws_security_group_rule" "web_ingress_tcp_443_sg_0123" {
  security_group_id        = aws_security_group.web.id
  type                     = "ingress"
  description              = "https"
  protocol                 = "TCP"
  from_port                = 443
  to_port                  = 443
  source_security_group_id = "sg-0123"
}

resource "aws_security_group_rule" "ssh" {
  security_group_id = aws_security_group.web.id
  type              = "ingress"
  protocol          = "tcp"
  from_port         = 22
  to_port           = 22
  cidr_blocks       = ["10.9.0.0/16"]
}

resource "aws_vpc_security_group_egress_rule" "dns" {
  security_group_id = aws_security_group.web.id
  ip_protocol       = "udp"
  from_port         = 53
  to_port           = 53
  cidr_ipv4         = "10.0.0.2/32"
}
