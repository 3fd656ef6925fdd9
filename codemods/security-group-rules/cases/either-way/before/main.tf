variable "is_inline" {}

variable "ranges" {}

resource "aws_security_group" "this" {
  dynamic "ingress" {
    for_each = var.is_inline ? var.ranges : []

    content {
      protocol    = "tcp"
      from_port   = 443
      to_port     = 443
      cidr_blocks = [ingress.value]
    }
  }
}

resource "aws_security_group_rule" "this" {
  count = var.is_inline ? 0 : 1

  security_group_id = aws_security_group.this.id
  type              = "ingress"
  protocol          = "tcp"
  from_port         = 22
  to_port           = 22
  cidr_blocks       = var.ranges
}
