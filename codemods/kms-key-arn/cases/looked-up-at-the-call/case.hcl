findings = [
  "drift aws_efs_file_system.this",
  "drift aws_efs_file_system.this",
]
