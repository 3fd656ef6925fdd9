provider "aws" {}

resource "aws_autoscaling_group" "rolling" {
  name                 = "rolling"
  min_size             = 0
  max_size             = 2
  launch_configuration = "base"

  instance_refresh {
    strategy = "Rolling"
    triggers = ["tag"]
  }
}

resource "aws_ecs_capacity_provider" "rolling" {
  name = "rolling"

  auto_scaling_group_provider {
    auto_scaling_group_arn = aws_autoscaling_group.rolling.arn
  }
}

resource "aws_autoscaling_group" "from_a_file" {
  name                 = "from_a_file"
  min_size             = 0
  max_size             = 2
  launch_configuration = "base"

  dynamic "tag" {
    for_each = yamldecode(file("tags.yaml"))

    content {
      key                 = tag.key
      value               = tag.value
      propagate_at_launch = true
    }
  }
}

resource "aws_ecs_capacity_provider" "from_a_file" {
  name = "from_a_file"

  auto_scaling_group_provider {
    auto_scaling_group_arn = aws_autoscaling_group.from_a_file.arn
  }
}
