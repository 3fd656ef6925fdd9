findings = [
  "manual aws_autoscaling_group.map",
  "manual aws_autoscaling_group.incomplete",
  "manual aws_autoscaling_group.read",
]
