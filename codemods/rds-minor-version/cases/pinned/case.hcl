findings = [
  "latent aws_db_instance.orders",
  "latent aws_db_instance.shop",
]
