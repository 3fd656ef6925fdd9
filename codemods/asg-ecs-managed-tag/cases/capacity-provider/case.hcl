findings = [
  "drift aws_autoscaling_group.tagged",
  "drift aws_autoscaling_group.bare",
]
