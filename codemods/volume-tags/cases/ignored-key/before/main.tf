resource "aws_ebs_volume" "data" {
  availability_zone = "us-east-1a"
  size              = 1
  tags              = { Name = "data" }
}

resource "aws_instance" "one_key" {
  ami           = "ami-12c6146b"
  instance_type = "t3.micro"
  volume_tags   = { Name = "a", Created = timestamp() }

  lifecycle {
    ignore_changes = [volume_tags["Created"]]
  }
}

resource "aws_volume_attachment" "one_key" {
  device_name = "/dev/sdh"
  volume_id   = aws_ebs_volume.data.id
  instance_id = aws_instance.one_key.id
}

resource "aws_instance" "all_keys" {
  ami           = "ami-12c6146b"
  instance_type = "t3.micro"
  volume_tags   = { Created = timestamp() }

  lifecycle {
    ignore_changes = [volume_tags]
  }
}

resource "aws_volume_attachment" "all_keys" {
  device_name = "/dev/sdh"
  volume_id   = aws_ebs_volume.data.id
  instance_id = aws_instance.all_keys.id
}
