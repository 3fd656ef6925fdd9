all = true

findings = [
  "manual aws_autoscaling_group.late_key",
  "manual aws_autoscaling_group.refreshed_by_tag",
  "manual aws_autoscaling_group.twice",
]
