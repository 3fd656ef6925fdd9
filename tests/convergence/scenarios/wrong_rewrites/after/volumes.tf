# Wrong: the provider sets ebs_block_device.tags at launch only.
resource "aws_instance" "inline" {
  ami           = "ami-12c6146b"
  instance_type = "t3.micro"
  tags          = { Name = "inline" }

  root_block_device {
    tags = { Team = "storage" }
  }

  ebs_block_device {
    device_name = "/dev/sdf"
    volume_size = 2
    tags        = { Team = "storage" }
  }
}

# Wrong: the attached volume ignores its tags, so it never gets them back.
resource "aws_instance" "deaf" {
  ami           = "ami-12c6146b"
  instance_type = "t3.micro"
  tags          = { Name = "deaf" }

  root_block_device {
    tags = { Team = "storage" }
  }
}

resource "aws_ebs_volume" "deaf" {
  availability_zone = "us-east-1a"
  size              = 1
  tags              = { Backup = "daily" }

  lifecycle {
    ignore_changes = [tags, tags_all]
  }
}

resource "aws_volume_attachment" "deaf" {
  device_name = "/dev/sdh"
  volume_id   = aws_ebs_volume.deaf.id
  instance_id = aws_instance.deaf.id
}

# Wrong: volume_tags is still in ignore_changes.
resource "aws_instance" "still_ignored" {
  ami           = "ami-12c6146b"
  instance_type = "t3.micro"
  tags          = { Name = "still-ignored" }

  root_block_device {
    tags = { Team = "storage" }
  }

  lifecycle {
    ignore_changes = [volume_tags]
  }
}

resource "aws_ebs_volume" "still_ignored" {
  availability_zone = "us-east-1a"
  size              = 1
  tags              = { Backup = "daily" }
}

resource "aws_volume_attachment" "still_ignored" {
  device_name = "/dev/sdh"
  volume_id   = aws_ebs_volume.still_ignored.id
  instance_id = aws_instance.still_ignored.id
}
