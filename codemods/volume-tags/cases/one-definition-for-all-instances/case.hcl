all = true

findings = ["latent aws_instance.constant", "latent aws_instance.needs_a_name"]
