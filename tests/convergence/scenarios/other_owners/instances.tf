resource "aws_instance" "attached" {
  ami           = "ami-12c6146b"
  instance_type = "t3.micro"
  tags          = { Name = "attached" }

  ebs_block_device {
    device_name = "/dev/sdf"
    volume_size = 2
  }
}

resource "aws_ebs_volume" "attached" {
  availability_zone = "us-east-1a"
  size              = 1
  tags              = { Name = "attached-data", Backup = "daily" }
}

resource "aws_volume_attachment" "attached" {
  device_name = "/dev/sdh"
  volume_id   = aws_ebs_volume.attached.id
  instance_id = aws_instance.attached.id
}

resource "aws_instance" "addressed" {
  ami                         = "ami-12c6146b"
  instance_type               = "t3.micro"
  tags                        = { Name = "addressed" }
  subnet_id                   = aws_subnet.main.id
  associate_public_ip_address = false
}

resource "aws_eip" "addressed" {
  instance = aws_instance.addressed.id
}
