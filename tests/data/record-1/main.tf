resource "aws_autoscaling_group" "web" {
  name = "web"
}

resource "aws_autoscaling_group_tag" "web_team" {
  autoscaling_group_name = aws_autoscaling_group.web.id

  tag {
    key = "Team"
    value = "shop"
    propagate_at_launch = true
  }
}

provider "aws" {
  ignore_tags {
    keys = ["Team"]
  }
}
