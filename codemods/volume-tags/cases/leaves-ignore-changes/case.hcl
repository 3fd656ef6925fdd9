all = true

findings = [
  "latent aws_instance.only_entry",
  "latent aws_instance.one_line",
  "latent aws_instance.many_lines",
]
