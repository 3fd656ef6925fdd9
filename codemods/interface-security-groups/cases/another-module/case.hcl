findings = ["manual aws_network_interface.this"]

reasons = ["aws_network_interface_sg_attachment.extra is in another module"]
