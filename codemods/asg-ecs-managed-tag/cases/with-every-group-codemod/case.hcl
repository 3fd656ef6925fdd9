all = true

with = ["asg-tags", "asg-legacy-tags", "autoscaled-capacity"]

findings = [
  "drift aws_autoscaling_group.nodes",
  "latent aws_autoscaling_group.nodes",
  "drift aws_autoscaling_group.nodes",
  "drift aws_autoscaling_group.nodes",
]
