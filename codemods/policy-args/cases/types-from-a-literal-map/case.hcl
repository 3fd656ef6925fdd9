findings = ["drift aws_autoscaling_policy.this"]
