# AWS adds a third zone and moto does not. For the first apply only, this asks for it.

resource "aws_rds_cluster" "orders" {
  availability_zones = ["us-east-1a", "us-east-1b", "us-east-1d"]
}
