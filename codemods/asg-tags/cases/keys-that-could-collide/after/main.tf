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

  lifecycle {
    # The tags are managed by aws_autoscaling_group_tag resources.
    ignore_changes = [tag]
  }
}

resource "aws_autoscaling_group_tag" "pool_tags" {
  for_each = merge([
    for group_key, group in {
      "a"   = { "b/c" = "1" }
      "a/b" = { "c" = "2" }
      } : {
      for key, value in group :
      "${replace(group_key, "/", "%2F")}/${key}" => { group = group_key, key = key, value = value }
    }
  ]...)

  autoscaling_group_name = aws_autoscaling_group.pool[each.value.group].id

  tag {
    key                 = each.value.key
    value               = each.value.value
    propagate_at_launch = true
  }
}
