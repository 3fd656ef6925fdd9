resource "aws_kms_key" "main" {}

locals {
  storage_key = aws_kms_key.main.id
  key_id      = aws_kms_key.main.key_id

  teams = {
    red  = { key = aws_kms_key.main.id, label = aws_kms_key.main.id }
    blue = { key = aws_kms_key.main.arn, label = "blue" }
  }
}

module "direct" {
  source = "./files"
  key    = aws_kms_key.main.key_id
}

module "deep" {
  source = "./stack"
  key    = local.storage_key
}

module "also" {
  source = "./files"
  key    = local.storage_key
}

module "copied" {
  source = "./files"
  key    = local.key_id
}

module "team" {
  source   = "./files"
  for_each = local.teams
  key      = each.value.key
}

output "key_id" {
  value = local.key_id
}

output "labels" {
  value = [for team in local.teams : team.label]
}
