all = true

findings = ["latent aws_instance.static", "latent aws_instance.dynamic"]
