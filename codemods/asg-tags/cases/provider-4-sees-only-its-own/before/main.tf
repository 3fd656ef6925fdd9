terraform {
  required_providers {
    aws = { source = "hashicorp/aws", version = "~> 4.67" }
  }
}

resource "aws_autoscaling_group" "tagged" {
  name                 = "tagged"
  min_size             = 0
  max_size             = 2
  launch_configuration = "base"

  tag {
    key                 = "Team"
    value               = "yes"
    propagate_at_launch = true
  }
}

resource "aws_autoscaling_group_tag" "tagged" {
  autoscaling_group_name = aws_autoscaling_group.tagged.name

  tag {
    key                 = "Other"
    value               = "yes"
    propagate_at_launch = true
  }
}

resource "aws_autoscaling_group" "untagged" {
  name                 = "untagged"
  min_size             = 0
  max_size             = 2
  launch_configuration = "base"
}

resource "aws_autoscaling_group_tag" "untagged" {
  autoscaling_group_name = aws_autoscaling_group.untagged.name

  tag {
    key                 = "Other"
    value               = "yes"
    propagate_at_launch = true
  }
}
