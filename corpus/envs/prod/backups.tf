resource "aws_ebs_volume" "backups" {
  availability_zone = "us-east-1a"
  size              = 500

  tags = {
    Name   = "orders-backups"
    Backup = "daily"
  }
}

resource "aws_volume_attachment" "backups" {
  device_name = "/dev/sdh"
  volume_id   = aws_ebs_volume.backups.id
  instance_id = module.database.instance_id
}
