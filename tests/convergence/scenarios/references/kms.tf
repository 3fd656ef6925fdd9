resource "aws_kms_key" "disks" {}

resource "aws_kms_alias" "disks" {
  name          = "alias/disks"
  target_key_id = aws_kms_key.disks.key_id
}

resource "aws_ebs_volume" "by_alias" {
  availability_zone = "us-east-1a"
  size              = 1
  encrypted         = true
  kms_key_id        = aws_kms_alias.disks.arn
}

resource "aws_instance" "by_key_id" {
  ami           = "ami-12c6146b"
  instance_type = "t3.micro"
  tags          = { Name = "by-key-id" }

  root_block_device {
    encrypted  = true
    kms_key_id = aws_kms_key.disks.id
  }
}

module "scratch" {
  source = "./disk"
  key    = aws_kms_alias.disks.arn
}
