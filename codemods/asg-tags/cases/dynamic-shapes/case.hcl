all = true

findings = [
  "latent aws_autoscaling_group.map",
  "latent aws_autoscaling_group.list_and_set",
  "latent aws_autoscaling_group.pool",
  "latent aws_autoscaling_group.zone",
]
