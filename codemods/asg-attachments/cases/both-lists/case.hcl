findings = [
  "drift aws_autoscaling_group.web",
  "drift aws_autoscaling_group.web",
]
