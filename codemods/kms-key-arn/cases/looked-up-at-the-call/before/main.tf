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
  key    = "alias/files"
}

module "east" {
  source     = "./files"
  providers  = { aws = aws.east }
  depends_on = [module.own]
  key        = "alias/aws/elasticfilesystem"
}
