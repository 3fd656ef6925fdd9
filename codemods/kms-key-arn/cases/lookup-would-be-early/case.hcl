findings = [
  "manual aws_efs_file_system.this",
  "manual aws_efs_file_system.ordered",
  "manual aws_efs_file_system.reading",
]

reasons = [
  "before its key exists",
  "before its key exists",
  "before its key exists",
]
