findings = [
  "drift aws_efs_file_system.looked_up",
  "drift aws_efs_file_system.spelled_out",
]
