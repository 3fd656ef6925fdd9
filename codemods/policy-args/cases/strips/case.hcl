drops_comments = true

findings = [
  "drift aws_autoscaling_policy.tracking",
  "latent aws_autoscaling_policy.tracking",
  "drift aws_autoscaling_policy.simple",
]
