locals {
  tags = { Team = "shop", Created = timestamp() }
}

resource "aws_sns_topic" "alerts" {
  tags = merge(local.tags, { Name = "alerts" })

  lifecycle {
    # tags["Created"] would be new in every plan, so it keeps its first value.
    ignore_changes = [tags["Created"]]
  }
}

resource "aws_db_instance" "orders" {
  instance_class            = "db.t3.micro"
  final_snapshot_identifier = "orders-${formatdate("YYYYMMDDhhmm", timestamp())}"

  lifecycle {
    # final_snapshot_identifier would be new in every plan, so it keeps its first value.
    ignore_changes = [final_snapshot_identifier]
  }
}

resource "aws_ssm_parameter" "token" {
  name  = "token"
  type  = "String"
  value = uuid()
}
