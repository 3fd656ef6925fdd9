findings = [
  "manual aws_iam_role.locked",
  "manual aws_iam_role.locked",
]

reasons = [
  "`managed_policy_arns = []` asks for no managed policy at all",
  "a block in `inline_policy` has no `name`",
]
