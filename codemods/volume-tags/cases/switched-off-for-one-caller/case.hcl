# No caller has both the tags and an attachment.
all      = true
findings = ["latent aws_instance.this"]
