variable "anything" {}

variable "map" {
  type = map(string)
}

resource "aws_autoscaling_group" "untyped" {
  name                 = "untyped"
  min_size             = 0
  max_size             = 2
  launch_configuration = "base"

  lifecycle {
    # The tags are managed by aws_autoscaling_group_tag resources.
    ignore_changes = [tag]
  }
}

resource "aws_autoscaling_group_tag" "untyped_anything" {
  for_each = { for key, value in var.anything : key => value }

  autoscaling_group_name = aws_autoscaling_group.untyped.id

  tag {
    key                 = each.key
    value               = each.value
    propagate_at_launch = true
  }
}

resource "aws_autoscaling_group" "typed" {
  name                 = "typed"
  min_size             = 0
  max_size             = 2
  launch_configuration = "base"

  lifecycle {
    # The tags are managed by aws_autoscaling_group_tag resources.
    ignore_changes = [tag]
  }
}

resource "aws_autoscaling_group_tag" "typed_map" {
  for_each = var.map

  autoscaling_group_name = aws_autoscaling_group.typed.id

  tag {
    key                 = each.key
    value               = each.value
    propagate_at_launch = true
  }
}
