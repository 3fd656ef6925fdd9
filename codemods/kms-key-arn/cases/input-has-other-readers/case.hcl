findings = [
  "manual aws_efs_file_system.checked",
  "manual aws_efs_file_system.counted",
  "manual aws_efs_file_system.tagged",
]

reasons = [
  "other code reads it",
  "other code reads it",
  "other code reads it",
]
