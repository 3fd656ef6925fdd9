variable "groups" {
  type = set(string)
}

resource "aws_network_interface" "written" {
  subnet_id       = "subnet-1"
  security_groups = ["sg-1"]
}

resource "aws_network_interface_sg_attachment" "written" {
  network_interface_id = aws_network_interface.written.id
  security_group_id    = "sg-9"
}

resource "aws_network_interface" "computed" {
  subnet_id       = "subnet-1"
  security_groups = var.groups
}

resource "aws_network_interface_sg_attachment" "computed" {
  for_each = toset(["sg-8", "sg-9"])

  network_interface_id = aws_network_interface.computed.id
  security_group_id    = each.value
}
