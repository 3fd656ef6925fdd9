findings = ["drift aws_ebs_volume.data", "drift aws_efs_file_system.files"]
