# Wrong: nothing hides the split tag from the group, which deletes it.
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
}

resource "aws_autoscaling_group_tag" "half_split" {
  autoscaling_group_name = aws_autoscaling_group.half_split.id

  tag {
    key                 = "Team"
    value               = "platform"
    propagate_at_launch = false
  }
}

# Wrong: the tag is not imported, and .name hides a replacement of the group from it.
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

  lifecycle {
    ignore_changes = [tag]
  }
}

resource "aws_autoscaling_group_tag" "by_name" {
  autoscaling_group_name = aws_autoscaling_group.by_name.name

  tag {
    key                 = "Team"
    value               = "platform"
    propagate_at_launch = false
  }
}

# Wrong: a new address, with no moved block.
resource "aws_autoscaling_group" "renamed" {
  name                      = "renamed"
  availability_zones        = ["us-east-1a"]
  min_size                  = 0
  max_size                  = 1
  wait_for_capacity_timeout = "0"

  launch_template {
    id      = aws_launch_template.node.id
    version = aws_launch_template.node.latest_version
  }
}
