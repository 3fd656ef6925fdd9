variable "groups" {
  type = set(string)
}

resource "aws_network_interface" "written" {
  subnet_id       = "subnet-1"
  security_groups = ["sg-1", "sg-9"]
}

removed {
  from = aws_network_interface_sg_attachment.written

  lifecycle {
    destroy = false
  }
}

resource "aws_network_interface" "computed" {
  subnet_id       = "subnet-1"
  security_groups = setunion(var.groups, [for item_key, item in toset(["sg-8", "sg-9"]) : item])
}

removed {
  from = aws_network_interface_sg_attachment.computed

  lifecycle {
    destroy = false
  }
}
