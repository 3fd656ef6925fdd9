locals {
  user = aws_instance.by_local.id
}

resource "aws_kms_key" "by_local" {
  tags = { UsedBy = local.user }
}

resource "aws_kms_key" "by_output" {
  tags = { UsedBy = module.files.id }
}

resource "aws_kms_alias" "by_local" {
  name          = "alias/by_local"
  target_key_id = aws_kms_key.by_local.id
}

resource "aws_kms_alias" "by_output" {
  name          = "alias/by_output"
  target_key_id = aws_kms_key.by_output.id
}

resource "aws_kms_alias" "by_order" {
  name          = "alias/by_order"
  target_key_id = "1234abcd-12ab-34cd-56ef-1234567890ab"
  depends_on    = [aws_instance.by_order]
}

module "files" {
  source = "./files"
  key    = "alias/by_output"
}

resource "aws_instance" "by_local" {
  ami           = "ami-12c6146b"
  instance_type = "t3.micro"

  root_block_device {
    kms_key_id = "alias/by_local"
  }
}

resource "aws_instance" "by_order" {
  ami           = "ami-12c6146b"
  instance_type = "t3.micro"

  root_block_device {
    kms_key_id = "alias/by_order"
  }
}

resource "aws_ebs_volume" "free" {
  kms_key_id = "alias/by_local"

  availability_zone = "us-east-1a"
  size              = 1
}
