terraform {
  required_providers {
    aws = { source = "hashicorp/aws", version = "< 5.0" }
  }
}

resource "aws_autoscaling_group" "web" {
  min_size             = 0
  max_size             = 1
  launch_configuration = "web"

  lifecycle {
    # The aws_autoscaling_attachment resources own target_group_arns.
    ignore_changes = [target_group_arns]
  }
}

resource "aws_autoscaling_attachment" "admin" {
  autoscaling_group_name = aws_autoscaling_group.web.name
  lb_target_group_arn    = "arn:aws:elasticloadbalancing:eu-west-1:111122223333:targetgroup/admin/1"
}
