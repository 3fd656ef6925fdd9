provider "aws" {}

variable "on" {
  default = false
}

resource "aws_autoscaling_group" "pool" {
  name                 = "pool"
  min_size             = 0
  max_size             = 2
  launch_configuration = "base"

  tag {
    key                 = "Team"
    value               = "yes"
    propagate_at_launch = true
  }
}

resource "aws_autoscaling_group_tag" "pool" {
  count = var.on ? 1 : 0

  autoscaling_group_name = aws_autoscaling_group.pool.name

  tag {
    key                 = "Other"
    value               = "yes"
    propagate_at_launch = true
  }
}
