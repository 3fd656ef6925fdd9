resource "aws_security_group" "client" {
  name = "client"
}

resource "aws_security_group" "web" {
  ingress {
    protocol    = "tcp"
    from_port   = 443
    to_port     = 443
    cidr_blocks = ["10.1.0.0/16"]
  }

  ingress {
    protocol    = "tcp"
    from_port   = 22
    to_port     = 22
    cidr_blocks = ["10.9.0.0/16"]
  }

  dynamic "ingress" {
    for_each = { http = 80, admin = 8080 }

    content {
      protocol        = "tcp"
      from_port       = ingress.value
      to_port         = ingress.value
      security_groups = [aws_security_group.client.id]
    }
  }
}

# For the operators.
removed {
  from = aws_security_group_rule.ssh

  lifecycle {
    destroy = false
  }
}

removed {
  from = aws_security_group_rule.clients

  lifecycle {
    destroy = false
  }
}
