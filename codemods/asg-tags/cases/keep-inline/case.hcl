all = true

keep_inline_tags = true

findings = ["latent aws_autoscaling_group.web"]
