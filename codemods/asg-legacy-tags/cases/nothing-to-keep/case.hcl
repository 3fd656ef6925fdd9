findings = [
  "drift aws_autoscaling_group.empty",
  "drift aws_autoscaling_group.only_ignored",
]
