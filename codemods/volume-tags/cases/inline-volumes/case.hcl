all = true

findings = [
  "latent aws_instance.single",
  "drift aws_instance.counted",
  "drift aws_instance.each",
]
