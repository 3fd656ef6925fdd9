all = true

findings = [
  "latent aws_instance.may_be_empty",
  "latent aws_instance.switched",
  "latent aws_instance.never_empty",
]
