findings = [
  "latent aws_autoscaling_group.visible_cluster_tag",
  "latent aws_autoscaling_group.ignores_tag",
]
