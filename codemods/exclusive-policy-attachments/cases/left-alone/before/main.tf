resource "aws_iam_policy" "own" {
  policy = "{}"
}

resource "aws_iam_policy_attachment" "own" {
  name       = "own"
  roles      = ["a"]
  policy_arn = aws_iam_policy.own.arn
}

resource "aws_iam_role_policy_attachment" "listed" {
  role       = "a"
  policy_arn = aws_iam_policy.own.arn
}

resource "aws_iam_policy_attachment" "managed" {
  name       = "managed"
  roles      = ["a"]
  policy_arn = "arn:aws:iam::aws:policy/ReadOnlyAccess"
}
