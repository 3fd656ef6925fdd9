variable "arns" {
  default = ["arn:aws:iam::aws:policy/ReadOnlyAccess"]
}

resource "aws_iam_policy" "own" {
  policy = "{}"
}

resource "aws_iam_role" "loader" {
  name               = "loader"
  assume_role_policy = "{}"
}

resource "aws_iam_role_policy" "loader_read_queue" {
  role   = aws_iam_role.loader.id
  name   = "read-queue"
  policy = "{}"
}

resource "aws_iam_role_policy_attachment" "loader_amazon_s3read_only_access" {
  role       = aws_iam_role.loader.id
  policy_arn = "arn:aws:iam::aws:policy/AmazonS3ReadOnlyAccess"
}

resource "aws_iam_role_policy_attachment" "loader_own" {
  role       = aws_iam_role.loader.id
  policy_arn = aws_iam_policy.own.arn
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
  name               = "by_name"
  assume_role_policy = "{}"
}

resource "aws_iam_role_policy_attachment" "by_name_arns" {
  for_each = toset(var.arns)

  role       = aws_iam_role.by_name.id
  policy_arn = each.value
}

resource "aws_iam_role_policy_attachment" "by_name" {
  role       = "by_name"
  policy_arn = "arn:aws:iam::aws:policy/AWSXRayDaemonWriteAccess"
}
