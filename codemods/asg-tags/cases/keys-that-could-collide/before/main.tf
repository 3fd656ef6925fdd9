provider "aws" {}

resource "aws_autoscaling_group" "pool" {
  for_each = {
    "a"   = { "b/c" = "1" }
    "a/b" = { "c" = "2" }
  }

  name                 = replace(each.key, "/", "-")
  min_size             = 0
  max_size             = 2
  launch_configuration = "base"

  dynamic "tag" {
    for_each = each.value

    content {
      key                 = tag.key
      value               = tag.value
      propagate_at_launch = true
    }
  }
}
