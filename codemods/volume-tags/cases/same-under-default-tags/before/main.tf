provider "aws" {
  default_tags {
    tags = { Team = "ops" }
  }
}

data "aws_default_tags" "here" {}

resource "aws_ebs_volume" "data" {
  availability_zone = "us-east-1a"
  size              = 1
  tags              = { Name = "data" }
}

resource "aws_instance" "looked_up" {
  ami           = "ami-12c6146b"
  instance_type = "t3.micro"
  volume_tags   = merge(data.aws_default_tags.here.tags, { Name = "data" })
}

resource "aws_volume_attachment" "looked_up" {
  device_name = "/dev/sdh"
  volume_id   = aws_ebs_volume.data.id
  instance_id = aws_instance.looked_up.id
}

resource "aws_instance" "repeated" {
  ami           = "ami-12c6146b"
  instance_type = "t3.micro"
  volume_tags   = { Name = "data", Team = "ops" }
}

resource "aws_volume_attachment" "repeated" {
  device_name = "/dev/sdh"
  volume_id   = aws_ebs_volume.data.id
  instance_id = aws_instance.repeated.id
}
