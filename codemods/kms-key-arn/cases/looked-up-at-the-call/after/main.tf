provider "aws" {
  alias  = "east"
  region = "us-east-1"
}

resource "aws_kms_alias" "files" {
  name          = "alias/files"
  target_key_id = "1234abcd-12ab-34cd-56ef-1234567890ab"
}

module "own" {
  source = "./files"
  key    = aws_kms_alias.files.target_key_arn
}

module "east" {
  source     = "./files"
  providers  = { aws = aws.east }
  depends_on = [module.own]
  key        = data.aws_kms_key.east.arn
}

data "aws_kms_key" "east" {
  provider = aws.east
  key_id   = "alias/aws/elasticfilesystem"
}
