resource "aws_autoscaling_group" "by_policy" {
  desired_capacity     = 1
  min_size             = 0
  max_size             = 2
  launch_configuration = "base"

  lifecycle {
    # An autoscaler owns desired_capacity; the value here is only where it starts.
    ignore_changes = [desired_capacity]
  }
}

resource "aws_autoscaling_policy" "up" {
  name                   = "up"
  autoscaling_group_name = aws_autoscaling_group.by_policy.name
  adjustment_type        = "ChangeInCapacity"
  scaling_adjustment     = 1
}

resource "aws_autoscaling_group" "by_schedule" {
  name                 = "nightly"
  desired_capacity     = 1
  min_size             = 0
  max_size             = 2
  launch_configuration = "base"

  lifecycle {
    # A schedule owns desired_capacity and max_size; the values here are only where they start.
    ignore_changes = [desired_capacity, max_size]
  }
}

resource "aws_autoscaling_schedule" "night" {
  scheduled_action_name  = "night"
  autoscaling_group_name = "nightly"
  max_size               = 0
  desired_capacity       = 0
}

resource "aws_autoscaling_group" "by_ecs" {
  desired_capacity     = 1
  min_size             = 0
  max_size             = 2
  launch_configuration = "base"

  lifecycle {
    # An autoscaler owns desired_capacity; the value here is only where it starts.
    ignore_changes = [desired_capacity]
  }
}

resource "aws_ecs_capacity_provider" "nodes" {
  name = "nodes"

  auto_scaling_group_provider {
    auto_scaling_group_arn = aws_autoscaling_group.by_ecs.arn

    managed_scaling {
      status = "ENABLED"
    }
  }
}
