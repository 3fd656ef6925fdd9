variable "clients" {
  type = list(string)
}

resource "aws_security_group" "this" {
  ingress {
    protocol        = "tcp"
    from_port       = 6379
    to_port         = 6379
    security_groups = var.clients
  }
}

output "group_id" {
  value = aws_security_group.this.id
}
