findings = [
  "drift aws_autoscaling_policy.group",
  "drift aws_autoscaling_policy.group",
  "drift aws_appautoscaling_policy.service",
]
