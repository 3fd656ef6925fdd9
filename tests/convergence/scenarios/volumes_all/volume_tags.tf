resource "aws_instance" "root_only" {
  ami           = "ami-12c6146b"
  instance_type = "t3.micro"
  tags          = { Name = "root-only" }
  volume_tags   = { Revision = var.revision }
}

resource "aws_instance" "hidden" {
  ami           = "ami-12c6146b"
  instance_type = "t3.micro"
  tags          = { Name = "hidden" }
  volume_tags   = { Revision = var.revision }

  lifecycle {
    ignore_changes = [ami, volume_tags]
  }
}

resource "aws_instance" "inline" {
  ami           = "ami-12c6146b"
  instance_type = "t3.micro"
  tags          = { Name = "inline" }
  volume_tags   = { Revision = var.revision, Team = "storage" }

  ebs_block_device {
    device_name = "/dev/sdf"
    volume_size = 2
  }

  ebs_block_device {
    device_name = "/dev/sdg"
    volume_size = 2
  }
}

resource "aws_instance" "inline_counted" {
  count = 2

  ami           = "ami-12c6146b"
  instance_type = "t3.micro"
  tags          = { Name = "inline-counted-${count.index}" }
  volume_tags   = { Revision = var.revision, Index = count.index }

  ebs_block_device {
    device_name = "/dev/sdf"
    volume_size = 2
  }
}

resource "aws_instance" "inline_keyed" {
  for_each = { a = "primary", b = "replica" }

  ami           = "ami-12c6146b"
  instance_type = "t3.micro"
  tags          = { Name = "inline-keyed-${each.key}" }
  volume_tags   = { Revision = var.revision, Role = each.value }

  dynamic "ebs_block_device" {
    for_each = local.disks

    content {
      device_name = ebs_block_device.key
      volume_size = ebs_block_device.value
    }
  }
}

module "tagged" {
  source = "./server"

  name      = "tagged"
  disk_tags = { Revision = var.revision, Unset = null }
  disks     = [{ device_name = "/dev/sdf" }, { device_name = "/dev/sdg", volume_size = 3 }]
}

module "untagged" {
  source = "./server"

  name  = "untagged"
  disks = [{ device_name = "/dev/sdf" }]
}

module "diskless" {
  source = "./server"

  name      = "diskless"
  disk_tags = { Revision = var.revision }
}

# On a fresh create, only the apply can tell this tag's value.
resource "terraform_data" "build" {
  input = "nightly"
}

resource "aws_instance" "late_value" {
  ami           = "ami-12c6146b"
  instance_type = "t3.micro"
  tags          = { Name = "late-value" }
  volume_tags   = { Revision = var.revision, Build = terraform_data.build.output }

  ebs_block_device {
    device_name = "/dev/sdf"
    volume_size = 2
  }
}
