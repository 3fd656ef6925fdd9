all = true

findings = [
  "drift aws_autoscaling_group.untouched_keys",
  "manual aws_autoscaling_group.half_covered",
]
