variable "key" {
  type = string
}

resource "aws_ebs_volume" "this" {
  availability_zone = "us-east-1a"
  size              = 1
  encrypted         = true
  kms_key_id        = var.key
}
