variable "teams" {
  default = ["shop", "search"]
}

resource "aws_iam_policy" "own" {
  policy = "{}"
}

# For billing.
resource "aws_iam_role_policy_attachment" "billing_billing" {
  policy_arn = "arn:aws:iam::aws:policy/ReadOnlyAccess"
  role       = "billing"
}

resource "aws_iam_user_policy_attachment" "billing_auditor" {
  policy_arn = "arn:aws:iam::aws:policy/ReadOnlyAccess"
  user       = "auditor"
}

removed {
  from = aws_iam_policy_attachment.billing

  lifecycle {
    destroy = false
  }
}

resource "aws_iam_role_policy_attachment" "teams_teams" {
  for_each = toset(var.teams)

  policy_arn = "arn:aws:iam::aws:policy/ReadOnlyAccess"
  role       = each.value
}

removed {
  from = aws_iam_policy_attachment.teams

  lifecycle {
    destroy = false
  }
}

resource "aws_iam_group_policy_attachment" "keyed_key" {
  for_each = toset(["a", "b"])

  policy_arn = aws_iam_policy.own.arn
  group      = each.key
}

removed {
  from = aws_iam_policy_attachment.keyed

  lifecycle {
    destroy = false
  }
}
