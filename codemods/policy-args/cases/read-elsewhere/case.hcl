findings = ["manual aws_autoscaling_policy.burst"]
