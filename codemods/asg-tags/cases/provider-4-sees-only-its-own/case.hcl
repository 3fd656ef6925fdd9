findings = ["latent aws_autoscaling_group.tagged", "drift aws_autoscaling_group.untagged"]
