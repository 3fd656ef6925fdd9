variable "key" {
  type = string
}

resource "aws_efs_file_system" "counted" {
  kms_key_id = var.key
  count      = var.key == null ? 0 : 1
}
