data "aws_caller_identity" "current" {}

resource "aws_launch_template" "west" {
  region        = "us-west-2"
  image_id      = "ami-12c6146b"
  instance_type = "t3.micro"
}

# The name and the key both come from a data source.
resource "aws_autoscaling_group" "opaque" {
  region                    = "us-west-2"
  name                      = "nodes-${data.aws_caller_identity.current.account_id}"
  availability_zones        = ["us-west-2a"]
  min_size                  = 0
  max_size                  = 1
  wait_for_capacity_timeout = "0"

  launch_template {
    id      = aws_launch_template.west.id
    version = aws_launch_template.west.latest_version
  }

  dynamic "tag" {
    for_each = { "kubernetes.io/cluster/${data.aws_caller_identity.current.account_id}" = "owned" }

    content {
      key                 = tag.key
      value               = tag.value
      propagate_at_launch = true
    }
  }
}
