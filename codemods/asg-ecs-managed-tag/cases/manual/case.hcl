findings = ["manual aws_autoscaling_group.rolling", "manual aws_autoscaling_group.from_a_file"]
reasons  = ["could replace the group's instances", "a tag whose key is not known"]
