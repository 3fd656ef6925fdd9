all = true

findings = ["latent aws_autoscaling_policy.tracking"]
