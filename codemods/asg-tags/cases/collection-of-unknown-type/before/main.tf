variable "anything" {}

variable "map" {
  type = map(string)
}

resource "aws_autoscaling_group" "untyped" {
  name                 = "untyped"
  min_size             = 0
  max_size             = 2
  launch_configuration = "base"

  dynamic "tag" {
    for_each = var.anything

    content {
      key                 = tag.key
      value               = tag.value
      propagate_at_launch = true
    }
  }
}

resource "aws_autoscaling_group" "typed" {
  name                 = "typed"
  min_size             = 0
  max_size             = 2
  launch_configuration = "base"

  dynamic "tag" {
    for_each = var.map

    content {
      key                 = tag.key
      value               = tag.value
      propagate_at_launch = true
    }
  }
}
