findings = [
  "manual aws_efs_file_system.this",
  "manual aws_efs_file_system.by_local",
  "manual aws_efs_file_system.by_order",
  "drift aws_efs_file_system.free",
]

reasons = [
  "would make a cycle",
  "would make a cycle",
  "would make a cycle",
]
