resource "aws_autoscaling_group" "half_split" {
  name                      = "half-split"
  availability_zones        = ["us-east-1a"]
  min_size                  = 0
  max_size                  = 1
  wait_for_capacity_timeout = "0"

  launch_template {
    id      = aws_launch_template.node.id
    version = aws_launch_template.node.latest_version
  }

  tag {
    key                 = "Name"
    value               = "half-split"
    propagate_at_launch = true
  }

  tag {
    key                 = "Team"
    value               = "platform"
    propagate_at_launch = false
  }
}

resource "aws_autoscaling_group" "by_name" {
  name                      = "by-name"
  availability_zones        = ["us-east-1a"]
  min_size                  = 0
  max_size                  = 1
  wait_for_capacity_timeout = "0"

  launch_template {
    id      = aws_launch_template.node.id
    version = aws_launch_template.node.latest_version
  }

  tag {
    key                 = "Team"
    value               = "platform"
    propagate_at_launch = false
  }
}

resource "aws_autoscaling_group" "relabelled" {
  name                      = "relabelled"
  availability_zones        = ["us-east-1a"]
  min_size                  = 0
  max_size                  = 1
  wait_for_capacity_timeout = "0"

  launch_template {
    id      = aws_launch_template.node.id
    version = aws_launch_template.node.latest_version
  }
}
