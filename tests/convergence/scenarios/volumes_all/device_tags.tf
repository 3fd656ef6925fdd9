resource "aws_instance" "device" {
  ami           = "ami-12c6146b"
  instance_type = "t3.micro"
  tags          = { Name = "device" }

  ebs_block_device {
    device_name = "/dev/sdf"
    volume_size = 2
    tags        = { Revision = var.revision, Team = "storage" }
  }

  ebs_block_device {
    device_name = "/dev/sdg"
    volume_size = 2
  }
}

resource "aws_instance" "device_counted" {
  count = 2

  ami           = "ami-12c6146b"
  instance_type = "t3.micro"
  tags          = { Name = "device-counted-${count.index}" }

  ebs_block_device {
    device_name = "/dev/sdf"
    volume_size = 2
    tags        = { Revision = var.revision, Index = count.index }
  }
}

resource "aws_instance" "device_keyed" {
  for_each = toset(["a", "b"])

  ami           = "ami-12c6146b"
  instance_type = "t3.micro"
  tags          = { Name = "device-keyed-${each.key}" }

  dynamic "ebs_block_device" {
    for_each = local.disks

    content {
      device_name = ebs_block_device.key
      volume_size = ebs_block_device.value
      tags        = { Revision = var.revision, Disk = "${each.key}:${ebs_block_device.key}" }
    }
  }
}
