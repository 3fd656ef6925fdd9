resource "aws_route_table" "this" {
  vpc_id = "vpc-1"
}

resource "aws_route" "this_default" {
  route_table_id         = aws_route_table.this.id
  destination_cidr_block = "0.0.0.0/0"
  gateway_id             = "igw-1"
}

output "table" {
  value = aws_route_table.this.id
}
