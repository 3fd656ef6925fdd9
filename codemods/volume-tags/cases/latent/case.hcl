findings = [
  "latent aws_instance.alone",
  "latent aws_instance.same_expression",
  "latent aws_instance.same_value",
  "latent aws_instance.hidden",
  "latent aws_instance.switch",
]
