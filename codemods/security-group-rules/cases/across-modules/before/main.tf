module "cache" {
  source  = "./cache"
  clients = ["sg-1", "sg-2"]
}

resource "aws_security_group_rule" "metrics" {
  security_group_id = module.cache.group_id
  type              = "ingress"
  protocol          = "tcp"
  from_port         = 22
  to_port           = 22
  cidr_blocks       = ["10.9.0.0/16"]
}
