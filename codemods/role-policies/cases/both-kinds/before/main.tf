variable "arns" {
  default = ["arn:aws:iam::aws:policy/ReadOnlyAccess"]
}

resource "aws_iam_policy" "own" {
  policy = "{}"
}

resource "aws_iam_role" "loader" {
  name                = "loader"
  assume_role_policy  = "{}"
  managed_policy_arns = ["arn:aws:iam::aws:policy/AmazonS3ReadOnlyAccess", aws_iam_policy.own.arn]

  inline_policy {
    name   = "read-queue"
    policy = "{}"
  }
}

resource "aws_iam_role_policy_attachment" "loader" {
  role       = aws_iam_role.loader.name
  policy_arn = "arn:aws:iam::aws:policy/AWSXRayDaemonWriteAccess"
}

resource "aws_iam_role_policy" "loader" {
  role   = aws_iam_role.loader.id
  name   = "extra"
  policy = "{}"
}

resource "aws_iam_role" "by_name" {
  name                = "by_name"
  assume_role_policy  = "{}"
  managed_policy_arns = var.arns
}

resource "aws_iam_role_policy_attachment" "by_name" {
  role       = "by_name"
  policy_arn = "arn:aws:iam::aws:policy/AWSXRayDaemonWriteAccess"
}
