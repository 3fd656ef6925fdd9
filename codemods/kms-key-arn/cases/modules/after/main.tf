module "key" {
  source = "./key"
}

module "disk" {
  source = "./disk"
  key    = module.key.arn
}

resource "aws_efs_file_system" "files" {
  kms_key_id = module.key.arn
}
