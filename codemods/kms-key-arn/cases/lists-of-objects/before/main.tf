resource "aws_kms_key" "main" {}

locals {
  disks = [
    { name = "/dev/sdf", key = aws_kms_key.main.id },
    { name = "/dev/sdg", key = aws_kms_key.main.id },
  ]
}

resource "aws_instance" "looped" {
  ami           = "ami-1"
  instance_type = "t3.micro"

  dynamic "ebs_block_device" {
    for_each = local.disks

    content {
      device_name = ebs_block_device.value.name
      kms_key_id  = ebs_block_device.value.key
    }
  }
}
