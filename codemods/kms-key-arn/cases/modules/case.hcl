findings = ["drift aws_ebs_volume.this", "drift aws_efs_file_system.files"]
