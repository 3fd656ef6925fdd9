variable "key" {
  validation {
    condition     = startswith(var.key, "alias/")
    error_message = "Give an alias."
  }
}

resource "aws_efs_file_system" "checked" {
  kms_key_id = var.key
}
