provider "aws" {
  region = "us-east-1"
}

locals {
  trust = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "sts:AssumeRole", Principal = { Service = "ec2.amazonaws.com" } }]
  })
  reading = jsonencode({
    Version   = "2012-10-17"
    Statement = [{ Effect = "Allow", Action = "s3:GetObject", Resource = "*" }]
  })
}

resource "aws_iam_policy" "this" {
  for_each = toset(["first", "second", "shared"])

  name   = each.key
  policy = local.reading
}

resource "aws_iam_role" "app" {
  name                = "app"
  assume_role_policy  = local.trust
  managed_policy_arns = [aws_iam_policy.this["first"].arn]

  inline_policy {
    name   = "own"
    policy = local.reading
  }
}

resource "aws_iam_role_policy_attachment" "second" {
  role       = aws_iam_role.app.name
  policy_arn = aws_iam_policy.this["second"].arn
}

resource "aws_iam_role_policy" "added" {
  name   = "added"
  role   = aws_iam_role.app.id
  policy = local.reading
}

resource "aws_iam_role" "batch" {
  name               = "batch"
  assume_role_policy = local.trust
}

resource "aws_iam_role" "audit" {
  name               = "audit"
  assume_role_policy = local.trust
  tags               = { Created = timestamp() }
}

resource "aws_iam_policy_attachment" "shared" {
  name       = "shared"
  policy_arn = aws_iam_policy.this["shared"].arn
  roles      = [aws_iam_role.batch.name]
}

resource "aws_iam_role_policy_attachment" "audit" {
  role       = aws_iam_role.audit.name
  policy_arn = aws_iam_policy.this["shared"].arn
}

resource "aws_vpc" "main" {
  cidr_block = "10.0.0.0/16"
}

resource "aws_security_group" "folded" {
  name   = "folded"
  vpc_id = aws_vpc.main.id

  ingress {
    protocol    = "tcp"
    from_port   = 443
    to_port     = 443
    cidr_blocks = ["10.1.0.0/16"]
  }
}

resource "aws_security_group_rule" "ssh" {
  security_group_id = aws_security_group.folded.id
  type              = "ingress"
  protocol          = "tcp"
  from_port         = 22
  to_port           = 22
  cidr_blocks       = ["10.9.0.0/16"]
}

resource "aws_lb_target_group" "this" {
  count = 2

  name     = "web-${count.index}"
  port     = 80
  protocol = "HTTP"
  vpc_id   = aws_vpc.main.id

  # moto returns less of a target group than AWS does.
  lifecycle {
    ignore_changes = all
  }
}

resource "aws_launch_template" "node" {
  image_id      = "ami-12c6146b"
  instance_type = "t3.micro"
}

resource "aws_autoscaling_group" "web" {
  name                      = "web"
  availability_zones        = ["us-east-1a"]
  min_size                  = 0
  max_size                  = 1
  wait_for_capacity_timeout = "0"
  target_group_arns         = [aws_lb_target_group.this[0].arn]

  launch_template {
    id      = aws_launch_template.node.id
    version = aws_launch_template.node.latest_version
  }
}

resource "aws_autoscaling_attachment" "second" {
  autoscaling_group_name = aws_autoscaling_group.web.name
  lb_target_group_arn    = aws_lb_target_group.this[1].arn
}

resource "aws_autoscaling_group" "classic" {
  name                      = "classic"
  availability_zones        = ["us-east-1a"]
  min_size                  = 0
  max_size                  = 1
  wait_for_capacity_timeout = "0"
  load_balancers            = ["first"]

  launch_template {
    id      = aws_launch_template.node.id
    version = aws_launch_template.node.latest_version
  }
}

resource "aws_autoscaling_attachment" "classic" {
  autoscaling_group_name = aws_autoscaling_group.classic.name
  elb                    = "second"
}
