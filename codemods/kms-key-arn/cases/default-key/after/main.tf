data "aws_ebs_default_kms_key" "account" {}

resource "aws_ebs_volume" "data" {
  availability_zone = "us-east-1a"
  size              = 1
  kms_key_id        = data.aws_kms_key.data.arn
}

data "aws_kms_key" "data" {
  key_id = data.aws_ebs_default_kms_key.account.key_arn
}
