module "host" {
  source = "./host"
}

resource "aws_network_interface_sg_attachment" "extra" {
  network_interface_id = module.host.interface_id
  security_group_id    = "sg-9"
}
