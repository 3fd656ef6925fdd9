resource "aws_lb_target_group" "shop" {
  port = 80
}

resource "aws_autoscaling_group" "web" {
  min_size             = 0
  max_size             = 1
  launch_configuration = "web"
}

resource "aws_autoscaling_attachment" "web_classic" {
  autoscaling_group_name = aws_autoscaling_group.web.id
  elb                    = "classic"
}

resource "aws_autoscaling_attachment" "web_shop" {
  autoscaling_group_name = aws_autoscaling_group.web.id
  lb_target_group_arn    = aws_lb_target_group.shop.arn
}

resource "aws_autoscaling_attachment" "admin" {
  autoscaling_group_name = aws_autoscaling_group.web.name
  lb_target_group_arn    = "arn:aws:elasticloadbalancing:eu-west-1:111122223333:targetgroup/admin/1"
}

resource "aws_autoscaling_attachment" "internal" {
  autoscaling_group_name = aws_autoscaling_group.web.name
  elb                    = "internal"
}
