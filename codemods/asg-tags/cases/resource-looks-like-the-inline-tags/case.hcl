findings = [
  "drift aws_autoscaling_group.other_keys",
  "drift aws_autoscaling_group.one_more_key",
  "drift aws_autoscaling_group.other_value",
]
