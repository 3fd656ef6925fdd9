all = true

findings = [
  "drift aws_autoscaling_policy.this",
  "latent aws_autoscaling_policy.this",
]
