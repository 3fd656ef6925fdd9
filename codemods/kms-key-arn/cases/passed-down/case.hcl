findings = [
  "drift aws_efs_file_system.this",
  "drift aws_efs_file_system.this",
  "drift aws_efs_file_system.this",
  "drift aws_efs_file_system.this",
  "drift aws_efs_file_system.spare",
  "drift aws_efs_file_system.spare",
  "drift aws_efs_file_system.spare",
  "drift aws_efs_file_system.spare",
]
