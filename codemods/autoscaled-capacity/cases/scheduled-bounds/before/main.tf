resource "aws_autoscaling_group" "day" {
  name                 = "day"
  min_size             = 2
  max_size             = 2
  launch_configuration = "base"

  lifecycle {
    ignore_changes = [desired_capacity]
  }
}

resource "aws_autoscaling_schedule" "night" {
  autoscaling_group_name = aws_autoscaling_group.day.name
  scheduled_action_name  = "night"
  min_size               = 0
  max_size               = 0
}
