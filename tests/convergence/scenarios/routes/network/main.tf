variable "vpc" {
  type = string
}

variable "gateway" {
  type = string
}

resource "aws_route_table" "this" {
  vpc_id = var.vpc

  route {
    cidr_block = "0.0.0.0/0"
    gateway_id = var.gateway
  }
}

output "table" {
  value = aws_route_table.this.id
}
