findings = [
  "drift aws_autoscaling_group.by_policy",
  "drift aws_autoscaling_group.by_schedule",
  "drift aws_autoscaling_group.by_ecs",
]
