resource "aws_network_interface" "bare" {
  subnet_id = "subnet-1"
}

resource "aws_network_interface_sg_attachment" "bare" {
  network_interface_id = aws_network_interface.bare.id
  security_group_id    = "sg-9"
}

resource "aws_network_interface" "alone" {
  subnet_id       = "subnet-1"
  security_groups = ["sg-1"]
}
