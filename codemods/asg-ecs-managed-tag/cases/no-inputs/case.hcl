findings = ["manual aws_autoscaling_group.workers"]
reasons  = ["may be AmazonECSManaged already"]
