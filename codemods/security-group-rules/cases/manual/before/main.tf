resource "aws_security_group" "twice" {
  ingress {
    protocol    = "tcp"
    from_port   = 443
    to_port     = 443
    cidr_blocks = ["10.1.0.0/16"]
  }
}

resource "aws_security_group_rule" "twice" {
  security_group_id = aws_security_group.twice.id
  type              = "ingress"
  protocol          = "tcp"
  from_port         = 443
  to_port           = 443
  cidr_blocks       = ["10.1.0.0/16", "10.2.0.0/16"]
}

resource "aws_security_group" "named" {
  ingress {
    protocol        = "tcp"
    from_port       = 443
    to_port         = 443
    security_groups = ["default"]
  }
}

resource "aws_security_group_rule" "named" {
  security_group_id = aws_security_group.named.id
  type              = "ingress"
  protocol          = "tcp"
  from_port         = 22
  to_port           = 22
  cidr_blocks       = ["10.9.0.0/16"]
}

resource "aws_security_group" "closed" {
  ingress = []
}

resource "aws_security_group_rule" "closed" {
  security_group_id = aws_security_group.closed.id
  type              = "ingress"
  protocol          = "tcp"
  from_port         = 22
  to_port           = 22
  cidr_blocks       = ["10.9.0.0/16"]
}

resource "aws_eip" "new" {}

resource "aws_security_group" "late" {
  dynamic "ingress" {
    for_each = toset(["${aws_eip.new.public_ip}/32"])

    content {
      protocol    = "tcp"
      from_port   = 443
      to_port     = 443
      cidr_blocks = [ingress.value]
    }
  }
}

resource "aws_security_group_rule" "late" {
  security_group_id = aws_security_group.late.id
  type              = "ingress"
  protocol          = "tcp"
  from_port         = 22
  to_port           = 22
  cidr_blocks       = ["10.9.0.0/16"]
}
