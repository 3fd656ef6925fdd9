all      = true
findings = ["latent aws_cloudtrail.audit", "latent aws_efs_file_system.files"]
