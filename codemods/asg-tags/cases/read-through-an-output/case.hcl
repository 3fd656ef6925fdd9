all      = true
findings = ["manual aws_autoscaling_group.read", "latent aws_autoscaling_group.unread"]
reasons  = ["main.tf:8 reads `tag`"]
