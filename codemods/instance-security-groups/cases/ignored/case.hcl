all = true

findings = ["latent aws_instance.web"]
