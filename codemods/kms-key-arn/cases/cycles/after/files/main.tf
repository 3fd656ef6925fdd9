variable "key" {
  type = string
}

resource "aws_efs_file_system" "this" {
  kms_key_id = var.key
}

output "id" {
  value = aws_efs_file_system.this.id
}
