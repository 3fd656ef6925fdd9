resource "aws_autoscaling_group" "bare" {
  min_size             = 0
  max_size             = 1
  launch_configuration = "web"
}

resource "aws_autoscaling_attachment" "bare" {
  autoscaling_group_name = aws_autoscaling_group.bare.name
  lb_target_group_arn    = "arn:aws:elasticloadbalancing:eu-west-1:111122223333:targetgroup/admin/1"
}

resource "aws_autoscaling_group" "other_list" {
  min_size             = 0
  max_size             = 1
  launch_configuration = "web"
  load_balancers       = ["classic"]
}

resource "aws_autoscaling_attachment" "other_list" {
  autoscaling_group_name = aws_autoscaling_group.other_list.name
  lb_target_group_arn    = "arn:aws:elasticloadbalancing:eu-west-1:111122223333:targetgroup/admin/1"
}
