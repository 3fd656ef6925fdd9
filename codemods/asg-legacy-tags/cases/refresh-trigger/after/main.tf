provider "aws" {}

resource "aws_autoscaling_group" "listed" {
  name                 = "listed"
  min_size             = 0
  max_size             = 2
  launch_configuration = "base"

  instance_refresh {
    strategy = "Rolling"
    triggers = ["tag"]
  }

  tag {
    key                 = "Team"
    value               = "ops"
    propagate_at_launch = true
  }
}

resource "aws_autoscaling_group" "left_over" {
  name                 = "left_over"
  min_size             = 0
  max_size             = 2
  launch_configuration = "base"

  tag {
    key                 = "Team"
    value               = "yes"
    propagate_at_launch = true
  }

  instance_refresh {
    strategy = "Rolling"
    triggers = ["tag", "desired_capacity"]
  }
}
