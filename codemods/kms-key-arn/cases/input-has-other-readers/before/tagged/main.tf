variable "key" {
  type = string
}

resource "aws_efs_file_system" "tagged" {
  kms_key_id = var.key
  tags       = { Key = var.key }
}
