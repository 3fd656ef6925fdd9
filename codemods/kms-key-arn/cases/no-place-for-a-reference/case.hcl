findings = [
  "manual aws_efs_file_system.this",
  "manual aws_efs_file_system.this",
]

reasons = [
  "from a var file",
  "from its default",
]
