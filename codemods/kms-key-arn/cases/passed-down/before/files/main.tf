variable "key" {
  type = string
}

# var.key is named here, but not read.
resource "aws_efs_file_system" "this" {
  kms_key_id = var.key
  encrypted  = var.key != null
}

resource "aws_efs_file_system" "spare" {
  kms_key_id = var.key
}
