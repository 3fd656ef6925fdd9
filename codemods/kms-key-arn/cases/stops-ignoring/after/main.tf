resource "aws_kms_key" "main" {}

resource "aws_cloudtrail" "audit" {
  name           = "audit"
  s3_bucket_name = "audit"
  kms_key_id     = aws_kms_key.main.arn

  lifecycle {
    ignore_changes = [tags]
  }
}

resource "aws_efs_file_system" "files" {
  kms_key_id = aws_kms_key.main.arn

  lifecycle {
    ignore_changes = [kms_key_id]
  }
}
