# The provider refuses to create these.

resource "aws_autoscaling_policy" "simple_warmup" {
  name                      = "simple-warmup"
  autoscaling_group_name    = aws_autoscaling_group.web.name
  policy_type               = "SimpleScaling"
  adjustment_type           = "ChangeInCapacity"
  scaling_adjustment        = 1
  estimated_instance_warmup = 60
}

resource "aws_autoscaling_policy" "step_cooldown" {
  name                   = "step-cooldown"
  autoscaling_group_name = aws_autoscaling_group.web.name
  policy_type            = "StepScaling"
  adjustment_type        = "ChangeInCapacity"
  cooldown               = 120

  step_adjustment {
    scaling_adjustment          = 1
    metric_interval_lower_bound = 0
  }
}

resource "aws_autoscaling_policy" "tracking_steps" {
  name                   = "tracking-steps"
  autoscaling_group_name = aws_autoscaling_group.web.name
  policy_type            = "TargetTrackingScaling"

  step_adjustment {
    scaling_adjustment          = 1
    metric_interval_lower_bound = 0
  }

  target_tracking_configuration {
    target_value = 50

    predefined_metric_specification {
      predefined_metric_type = "ASGAverageCPUUtilization"
    }
  }
}

resource "aws_autoscaling_policy" "tracking_adjustment" {
  name                   = "tracking-adjustment"
  autoscaling_group_name = aws_autoscaling_group.web.name
  policy_type            = "TargetTrackingScaling"
  scaling_adjustment     = 1

  target_tracking_configuration {
    target_value = 50

    predefined_metric_specification {
      predefined_metric_type = "ASGAverageCPUUtilization"
    }
  }
}

resource "aws_autoscaling_policy" "forgotten_type" {
  name                   = "forgotten-type"
  autoscaling_group_name = aws_autoscaling_group.web.name

  target_tracking_configuration {
    target_value = 50

    predefined_metric_specification {
      predefined_metric_type = "ASGAverageCPUUtilization"
    }
  }
}
