findings = [
  "manual aws_ebs_volume.this",
  "manual aws_instance.by_local",
  "manual aws_instance.by_order",
  "drift aws_ebs_volume.free",
]

reasons = [
  "would make a cycle",
  "would make a cycle",
  "would make a cycle",
]
