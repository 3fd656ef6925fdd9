resource "aws_autoscaling_policy" "burst" {
  name                   = "burst"
  autoscaling_group_name = "web"
  policy_type            = "StepScaling"
  adjustment_type        = "ChangeInCapacity"
  cooldown               = 120

  step_adjustment {
    scaling_adjustment          = 2
    metric_interval_lower_bound = 0
  }
}

output "pause_in_minutes" {
  value = aws_autoscaling_policy.burst.cooldown / 60
}
