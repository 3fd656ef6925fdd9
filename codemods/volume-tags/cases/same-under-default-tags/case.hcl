findings = ["latent aws_instance.looked_up", "latent aws_instance.repeated"]
