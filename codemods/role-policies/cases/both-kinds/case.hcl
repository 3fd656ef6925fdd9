findings = [
  "drift aws_iam_role.loader",
  "drift aws_iam_role.loader",
  "drift aws_iam_role.by_name",
]
