findings = [
  "drift aws_autoscaling_group.template",
  "drift aws_autoscaling_group.configuration",
  "drift aws_autoscaling_group.never_fires",
]
