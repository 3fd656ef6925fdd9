# Nothing here drifts, so a default run must not touch this file.

resource "aws_instance" "alone" {
  ami           = "ami-12c6146b"
  instance_type = "t3.micro"
  tags          = { Name = "alone" }
  volume_tags   = local.shared_tags
}

resource "aws_instance" "agreed" {
  ami           = "ami-12c6146b"
  instance_type = "t3.micro"
  tags          = { Name = "agreed" }
  volume_tags   = local.shared_tags
}

resource "aws_ebs_volume" "agreed" {
  availability_zone = "us-east-1a"
  size              = 1
  tags              = local.shared_tags
}

resource "aws_volume_attachment" "agreed" {
  device_name = "/dev/sdh"
  volume_id   = aws_ebs_volume.agreed.id
  instance_id = aws_instance.agreed.id
}
