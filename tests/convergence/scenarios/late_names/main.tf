provider "aws" {
  region = "us-east-1"

  ignore_tags {
    key_prefixes = ["kubernetes.io/"]
  }
}

resource "aws_launch_template" "node" {
  image_id      = "ami-12c6146b"
  instance_type = "t3.micro"
}

# Only the state knows these names.
resource "aws_autoscaling_group" "prefixed" {
  count = 2

  name_prefix               = "prefixed-"
  availability_zones        = ["us-east-1a"]
  min_size                  = 0
  max_size                  = 1
  wait_for_capacity_timeout = "0"

  launch_template {
    id      = aws_launch_template.node.id
    version = aws_launch_template.node.latest_version
  }

  tag {
    key                 = "kubernetes.io/cluster/main"
    value               = "owned"
    propagate_at_launch = true
  }
}
