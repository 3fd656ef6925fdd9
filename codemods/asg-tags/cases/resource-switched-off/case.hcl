findings = ["latent aws_autoscaling_group.pool"]
