findings = ["manual aws_autoscaling_group.fixed_name"]
