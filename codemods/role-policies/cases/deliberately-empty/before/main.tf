resource "aws_iam_role" "locked" {
  name                = "locked"
  assume_role_policy  = "{}"
  managed_policy_arns = []

  inline_policy {}
}

resource "aws_iam_role_policy_attachment" "locked" {
  role       = aws_iam_role.locked.name
  policy_arn = "arn:aws:iam::aws:policy/AWSXRayDaemonWriteAccess"
}

resource "aws_iam_role_policy" "locked" {
  role   = aws_iam_role.locked.id
  name   = "extra"
  policy = "{}"
}
