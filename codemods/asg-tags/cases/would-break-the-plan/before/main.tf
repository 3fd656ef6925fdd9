provider "aws" {}

resource "aws_ssm_parameter" "team" {
  name  = "team"
  type  = "String"
  value = "Team"
}

resource "aws_autoscaling_group" "secret" {
  name                 = "secret"
  min_size             = 0
  max_size             = 2
  launch_configuration = "base"

  dynamic "tag" {
    for_each = ["a"]

    content {
      key                 = aws_ssm_parameter.team.value
      value               = tag.value
      propagate_at_launch = true
    }
  }
}

resource "aws_autoscaling_group" "comma" {
  name                 = "web,blue"
  min_size             = 0
  max_size             = 2
  launch_configuration = "base"

  tag {
    key                 = "Team"
    value               = "yes"
    propagate_at_launch = true
  }
}

resource "aws_autoscaling_group" "read" {
  name                 = "read"
  min_size             = 0
  max_size             = 2
  launch_configuration = "base"

  tag {
    key                 = "Team"
    value               = "yes"
    propagate_at_launch = true
  }
}

output "team" {
  value = one(aws_autoscaling_group.read.tag[*].value)
}

resource "aws_autoscaling_group" "encoded" {
  name                 = "encoded"
  min_size             = 0
  max_size             = 2
  launch_configuration = "base"

  tag {
    key                 = "Team"
    value               = "yes"
    propagate_at_launch = true
  }
}

output "encoded" {
  value = jsonencode(aws_autoscaling_group.encoded)
}

resource "aws_autoscaling_group" "stored" {
  name                 = "stored"
  min_size             = 0
  max_size             = 2
  launch_configuration = "base"

  tag {
    key                 = "Team"
    value               = "yes"
    propagate_at_launch = true
  }
}

resource "terraform_data" "watcher" {
  triggers_replace = [aws_autoscaling_group.stored]
}

resource "aws_autoscaling_group" "tested" {
  name                 = "tested"
  min_size             = 0
  max_size             = 2
  launch_configuration = "base"

  tag {
    key                 = "Team"
    value               = "yes"
    propagate_at_launch = true
  }
}

module "nodes" {
  source     = "./nodes"
  depends_on = [aws_ssm_parameter.team]
}
