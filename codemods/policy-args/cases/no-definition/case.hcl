findings = ["manual aws_autoscaling_policy.wrong_type"]
