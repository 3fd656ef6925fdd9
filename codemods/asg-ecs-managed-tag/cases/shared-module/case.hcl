findings = ["manual aws_autoscaling_group.this"]
