locals {
  tags = { Team = "shop", Created = timestamp() }
}

resource "aws_sns_topic" "alerts" {
  tags = merge(local.tags, { Name = "alerts" })
}

resource "aws_db_instance" "orders" {
  instance_class            = "db.t3.micro"
  final_snapshot_identifier = "orders-${formatdate("YYYYMMDDhhmm", timestamp())}"
}

resource "aws_ssm_parameter" "token" {
  name  = "token"
  type  = "String"
  value = uuid()
}
