variable "arns" {}

provider "aws" {
  alias   = "other"
  profile = "other"
}

resource "aws_iam_role" "other_kind" {
  name               = "other_kind"
  assume_role_policy = "{}"

  inline_policy {
    name   = "read-queue"
    policy = "{}"
  }
}

resource "aws_iam_role_policy_attachment" "other_kind" {
  role       = aws_iam_role.other_kind.name
  policy_arn = "arn:aws:iam::aws:policy/AWSXRayDaemonWriteAccess"
}

resource "aws_iam_role" "agreeing" {
  name                = "agreeing"
  assume_role_policy  = "{}"
  managed_policy_arns = var.arns
}

resource "aws_iam_role_policy_attachment" "agreeing" {
  for_each = toset(var.arns)

  role       = aws_iam_role.agreeing.name
  policy_arn = each.value
}

resource "aws_iam_role" "namesake" {
  name                = "namesake"
  assume_role_policy  = "{}"
  managed_policy_arns = ["arn:aws:iam::aws:policy/ReadOnlyAccess"]
}

resource "aws_iam_role_policy_attachment" "in_another_account" {
  provider = aws.other

  role       = "namesake"
  policy_arn = "arn:aws:iam::aws:policy/SecurityAudit"
}
