findings = ["latent aws_instance.web"]
