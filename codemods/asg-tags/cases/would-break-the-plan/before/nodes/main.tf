data "aws_default_tags" "here" {}

resource "aws_autoscaling_group" "deferred" {
  name                 = "deferred"
  min_size             = 0
  max_size             = 2
  launch_configuration = "base"

  dynamic "tag" {
    for_each = data.aws_default_tags.here.tags

    content {
      key                 = tag.key
      value               = tag.value
      propagate_at_launch = true
    }
  }
}
