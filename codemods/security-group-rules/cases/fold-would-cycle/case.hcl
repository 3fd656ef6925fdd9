fold = true

findings = [
  "manual aws_security_group.a",
  "manual aws_security_group.b",
]

reasons = [
  "aws_security_group_rule.a reads what may depend on aws_security_group.a, which would make a cycle",
  "aws_security_group_rule.b reads what may depend on aws_security_group.b, which would make a cycle",
]
