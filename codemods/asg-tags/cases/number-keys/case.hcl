all = true

findings = ["latent aws_autoscaling_group.web"]
