findings = [
  "drift aws_security_group.single",
  "drift aws_security_group.counted",
  "drift aws_security_group.keyed",
]
