resource "aws_security_group" "balancer" {}

resource "aws_security_group" "web" {
  name = "web"

  # The public side.
  ingress {
    description = "https"
    protocol    = "TCP"
    from_port   = 443
    to_port     = 443
    cidr_blocks = ["10.2.0.0/16", "10.1.0.0/16"] # offices
    self        = true

    security_groups = [
      # In front of it.
      aws_security_group.balancer.id,
      "sg-0123", # legacy
    ]
  }

  egress {
    protocol         = "-1"
    from_port        = 0
    to_port          = 0
    cidr_blocks      = ["0.0.0.0/0"]
    ipv6_cidr_blocks = ["::/0"]
    security_groups  = []
    self             = false
  }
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
