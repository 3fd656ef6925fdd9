findings = ["latent aws_instance.this"]
