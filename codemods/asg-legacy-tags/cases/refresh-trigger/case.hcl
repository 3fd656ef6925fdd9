findings = ["drift aws_autoscaling_group.listed", "drift aws_autoscaling_group.left_over"]
