findings = [
  "drift aws_autoscaling_group.joined",
  "drift aws_autoscaling_group.optional",
  "drift aws_autoscaling_group.nested",
]
