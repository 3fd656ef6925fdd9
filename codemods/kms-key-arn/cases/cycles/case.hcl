findings = [
  "manual aws_ebs_volume.this",
  "manual aws_ebs_volume.by_local",
  "manual aws_ebs_volume.by_order",
  "drift aws_ebs_volume.free",
]

reasons = [
  "would make a cycle",
  "would make a cycle",
  "would make a cycle",
]
