variable "clients" {
  type = list(string)
}

resource "aws_security_group" "this" {
}

resource "aws_security_group_rule" "this_ingress_tcp_6379_clients" {
  for_each = toset(var.clients)

  security_group_id        = aws_security_group.this.id
  type                     = "ingress"
  protocol                 = "tcp"
  from_port                = 6379
  to_port                  = 6379
  source_security_group_id = each.value
}

output "group_id" {
  value = aws_security_group.this.id
}
