resource "aws_iam_policy_attachment" "agents" {
  name       = "agents"
  roles      = ["a"]
  policy_arn = "arn:aws:iam::aws:policy/ReadOnlyAccess"
}

resource "aws_iam_user_policy_attachment" "admin" {
  user       = "admin"
  policy_arn = "arn:aws:iam::aws:policy/ReadOnlyAccess"
}

output "id" {
  value = aws_iam_policy_attachment.agents.id
}
