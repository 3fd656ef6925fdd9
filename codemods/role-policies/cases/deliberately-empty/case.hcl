findings = [
  "manual aws_iam_role.locked",
  "manual aws_iam_role.locked",
]

reasons = [
  "`managed_policy_arns = []` asks for no managed policy at all",
  "may have no policy",
]
