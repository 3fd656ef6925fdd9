variable "name" {}
variable "vpc_id" {}
variable "ports" {}

resource "aws_security_group" "this" {
  name   = var.name
  vpc_id = var.vpc_id

  dynamic "egress" {
    for_each = var.ports

    content {
      protocol    = "udp"
      from_port   = egress.value
      to_port     = egress.value
      cidr_blocks = ["10.0.0.0/8"]
    }
  }
}

output "id" {
  value = aws_security_group.this.id
}
