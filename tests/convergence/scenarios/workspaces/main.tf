provider "aws" {
  region = "us-east-1"

  ignore_tags {
    keys = ["Team"]
  }
}

resource "aws_launch_template" "node" {
  image_id      = "ami-12c6146b"
  instance_type = "t3.micro"
}

resource "aws_autoscaling_group" "web" {
  name_prefix               = "${terraform.workspace}-"
  availability_zones        = ["us-east-1a"]
  min_size                  = 0
  max_size                  = 1
  wait_for_capacity_timeout = "0"

  launch_template {
    id = aws_launch_template.node.id
  }

  tag {
    key                 = "Team"
    value               = "shop"
    propagate_at_launch = true
  }
}
