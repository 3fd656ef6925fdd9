findings = [
  "drift aws_iam_policy_attachment.billing",
  "drift aws_iam_policy_attachment.teams",
  "drift aws_iam_policy_attachment.keyed",
]
