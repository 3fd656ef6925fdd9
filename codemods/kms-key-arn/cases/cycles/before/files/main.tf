variable "key" {
  type = string
}

resource "aws_ebs_volume" "this" {
  kms_key_id = var.key

  availability_zone = "us-east-1a"
  size              = 1
}

output "id" {
  value = aws_ebs_volume.this.id
}
