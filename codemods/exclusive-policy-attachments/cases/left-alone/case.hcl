findings = ["latent aws_iam_policy_attachment.managed"]
