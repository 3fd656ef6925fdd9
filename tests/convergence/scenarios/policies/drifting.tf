# The provider never sends these arguments, so they show in every plan.

resource "aws_autoscaling_policy" "simple" {
  name                    = "simple"
  autoscaling_group_name  = aws_autoscaling_group.web.name
  adjustment_type         = "ChangeInCapacity"
  scaling_adjustment      = 1
  cooldown                = 120
  metric_aggregation_type = "Average"
}

resource "aws_autoscaling_policy" "tracking" {
  name                     = "tracking"
  autoscaling_group_name   = aws_autoscaling_group.web.name
  policy_type              = "TargetTrackingScaling"
  adjustment_type          = "ChangeInCapacity"
  min_adjustment_magnitude = 1
  metric_aggregation_type  = "Average"

  target_tracking_configuration {
    target_value = 50

    predefined_metric_specification {
      predefined_metric_type = "ASGAverageCPUUtilization"
    }
  }
}

resource "aws_autoscaling_policy" "predictive" {
  name                   = "predictive"
  autoscaling_group_name = aws_autoscaling_group.web.name
  policy_type            = "PredictiveScaling"
  adjustment_type        = "ChangeInCapacity"

  predictive_scaling_configuration {
    metric_specification {
      target_value = 50

      predefined_metric_pair_specification {
        predefined_metric_type = "ASGCPUUtilization"
        resource_label         = "web"
      }
    }
  }
}

module "step" {
  source = "./policy"

  group = aws_autoscaling_group.web.name
  type  = "StepScaling"
}

module "tracking" {
  source = "./policy"

  group = aws_autoscaling_group.web.name
  type  = "TargetTrackingScaling"
}
