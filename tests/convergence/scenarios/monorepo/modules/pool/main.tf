variable "name" {
  type = string
}

variable "cluster" {
  type = string
}

variable "region" {
  type    = string
  default = null
}

resource "aws_launch_template" "node" {
  region        = var.region
  image_id      = "ami-12c6146b"
  instance_type = "t3.micro"
}

resource "aws_autoscaling_group" "this" {
  region                    = var.region
  name                      = var.name
  availability_zones        = ["${coalesce(var.region, "us-east-1")}a"]
  min_size                  = 0
  max_size                  = 1
  wait_for_capacity_timeout = "0"

  launch_template {
    id      = aws_launch_template.node.id
    version = aws_launch_template.node.latest_version
  }

  tag {
    key                 = "Name"
    value               = var.name
    propagate_at_launch = true
  }

  tag {
    key                 = "kubernetes.io/cluster/${var.cluster}"
    value               = "owned"
    propagate_at_launch = true
  }
}
