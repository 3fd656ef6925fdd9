variable "teams" {
  default = ["shop", "search"]
}

resource "aws_iam_policy" "own" {
  policy = "{}"
}

# For billing.
resource "aws_iam_policy_attachment" "billing" {
  name       = "billing"
  roles      = ["billing"]
  users      = ["auditor"]
  policy_arn = "arn:aws:iam::aws:policy/ReadOnlyAccess"
}

resource "aws_iam_policy_attachment" "teams" {
  name       = "teams"
  roles      = var.teams
  policy_arn = "arn:aws:iam::aws:policy/ReadOnlyAccess"
}

resource "aws_iam_policy_attachment" "keyed" {
  for_each = toset(["a", "b"])

  name       = each.key
  groups     = [each.key]
  policy_arn = aws_iam_policy.own.arn
}
