variable "on" {
  default = false
}

provider "aws" {
  alias    = "by_region"
  for_each = toset(["us-east-1", "us-west-2"])
  region   = each.key
}

resource "aws_autoscaling_group" "optional" {
  name                 = "optional"
  min_size             = 0
  max_size             = 2
  launch_configuration = "base"

  tag {
    key                 = "Team"
    value               = "yes"
    propagate_at_launch = true
  }

  dynamic "tag" {
    for_each = { Role = "node" }

    content {
      key                 = tag.key
      value               = tag.value
      propagate_at_launch = true
    }
  }

  dynamic "tag" {
    for_each = ["a"]

    content {
      key                 = "Zone-${tag.value}"
      value               = tag.value
      propagate_at_launch = true
    }
  }

  lifecycle {
    enabled = var.on
  }
}

resource "aws_autoscaling_group" "regional" {
  provider = aws.by_region[each.key]
  for_each = toset(["us-east-1"])

  name                 = "regional"
  min_size             = 0
  max_size             = 2
  launch_configuration = "base"

  dynamic "tag" {
    for_each = { Role = "node" }

    content {
      key                 = tag.key
      value               = tag.value
      propagate_at_launch = true
    }
  }
}
