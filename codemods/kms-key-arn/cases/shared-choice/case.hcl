findings = ["drift aws_efs_file_system.whole", "drift aws_efs_file_system.part"]
