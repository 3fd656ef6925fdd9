findings = ["drift aws_autoscaling_group.web"]
