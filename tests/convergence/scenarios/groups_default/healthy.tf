# This does not drift, so a default run must not touch this file.

resource "aws_autoscaling_group" "healthy" {
  name                      = "healthy"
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
    value               = "healthy"
    propagate_at_launch = true
  }
}
