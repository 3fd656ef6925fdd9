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

resource "aws_autoscaling_group" "unread" {
  name                 = "unread"
  min_size             = 0
  max_size             = 2
  launch_configuration = "base"

  lifecycle {
    # The tags are managed by aws_autoscaling_group_tag resources.
    ignore_changes = [tag]
  }
}

resource "aws_autoscaling_group_tag" "unread_team" {
  autoscaling_group_name = aws_autoscaling_group.unread.id

  tag {
    key                 = "Team"
    value               = "yes"
    propagate_at_launch = true
  }
}

output "read" {
  value = aws_autoscaling_group.read
}

output "unread" {
  value = aws_autoscaling_group.unread
}
