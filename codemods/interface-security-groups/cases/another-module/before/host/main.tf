resource "aws_network_interface" "this" {
  subnet_id       = "subnet-1"
  security_groups = ["sg-1"]
}

output "interface_id" {
  value = aws_network_interface.this.id
}
