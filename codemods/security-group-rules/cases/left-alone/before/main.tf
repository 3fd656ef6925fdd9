resource "aws_security_group" "alone" {
  ingress {
    protocol    = "tcp"
    from_port   = 443
    to_port     = 443
    cidr_blocks = ["10.1.0.0/16"]
  }
}

resource "aws_security_group" "other_direction" {
  egress {
    protocol    = "tcp"
    from_port   = 443
    to_port     = 443
    cidr_blocks = ["10.1.0.0/16"]
  }
}

resource "aws_security_group_rule" "other_direction" {
  security_group_id = aws_security_group.other_direction.id
  type              = "ingress"
  protocol          = "tcp"
  from_port         = 22
  to_port           = 22
  cidr_blocks       = ["10.9.0.0/16"]
}

resource "aws_security_group" "empty" {
  dynamic "ingress" {
    for_each = []

    content {
      protocol    = "tcp"
      from_port   = 443
      to_port     = 443
      cidr_blocks = [ingress.value]
    }
  }
}

resource "aws_security_group_rule" "empty" {
  security_group_id = aws_security_group.empty.id
  type              = "ingress"
  protocol          = "tcp"
  from_port         = 22
  to_port           = 22
  cidr_blocks       = ["10.9.0.0/16"]
}

resource "aws_security_group" "ignoring" {
  ingress {
    protocol    = "tcp"
    from_port   = 443
    to_port     = 443
    cidr_blocks = ["10.1.0.0/16"]
  }

  lifecycle {
    ignore_changes = [ingress]
  }
}

resource "aws_security_group_rule" "ignoring" {
  security_group_id = aws_security_group.ignoring.id
  type              = "ingress"
  protocol          = "tcp"
  from_port         = 22
  to_port           = 22
  cidr_blocks       = ["10.9.0.0/16"]
}

resource "aws_security_group" "agreeing" {
  ingress {
    protocol    = "tcp"
    from_port   = 443
    to_port     = 443
    cidr_blocks = ["10.1.0.0/16", "10.2.0.0/16"]
  }
}

resource "aws_security_group_rule" "agreeing" {
  security_group_id = aws_security_group.agreeing.id
  type              = "ingress"
  protocol          = "tcp"
  from_port         = 443
  to_port           = 443
  cidr_blocks       = ["10.2.0.0/16"]
}

resource "aws_vpc_security_group_ingress_rule" "agreeing" {
  security_group_id = aws_security_group.agreeing.id
  ip_protocol       = "6"
  from_port         = 443
  to_port           = 443
  cidr_ipv4         = "10.1.0.0/16"
}

resource "aws_security_group" "bare" {
  name = "bare"
}

resource "aws_security_group_rule" "from_a_group_with_rules" {
  security_group_id        = aws_security_group.bare.id
  type                     = "ingress"
  protocol                 = "tcp"
  from_port                = 22
  to_port                  = 22
  source_security_group_id = aws_security_group.alone.id
}
