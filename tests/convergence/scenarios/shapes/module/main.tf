# The test puts a different word in place of the one in capitals, for each copy of this module.

resource "aws_instance" "web" {
  ami           = "ami-12c6146b"
  instance_type = "t3.micro"
  tags          = { Name = "NAME" }
  volume_tags   = { Role = "web" }

  ebs_block_device {
    device_name = "/dev/sdf"
    volume_size = 1
  }
}

output "role" {
  value = aws_instance.web.volume_tags.Role
}

resource "aws_launch_template" "node" {
  image_id      = "ami-12c6146b"
  instance_type = "t3.micro"
}

resource "aws_autoscaling_group" "nodes" {
  name                      = "NAME"
  availability_zones        = ["us-east-1a"]
  min_size                  = 0
  max_size                  = 1
  wait_for_capacity_timeout = "0"

  launch_template {
    id = aws_launch_template.node.id
  }

  tag {
    key                 = "kubernetes.io/role"
    value               = "node"
    propagate_at_launch = true
  }

  dynamic "tag" {
    for_each = { Team = "platform", "cost/centre" = "7" }

    content {
      key                 = tag.key
      value               = tag.value
      propagate_at_launch = false
    }
  }
}

resource "aws_autoscaling_policy" "cpu" {
  name                   = "NAME"
  autoscaling_group_name = aws_autoscaling_group.nodes.name
  policy_type            = "TargetTrackingScaling"
  adjustment_type        = "ChangeInCapacity"

  target_tracking_configuration {
    target_value = 50

    predefined_metric_specification {
      predefined_metric_type = "ASGAverageCPUUtilization"
    }
  }
}

resource "aws_vpc" "main" {
  cidr_block = "10.0.0.0/16"
}

resource "aws_internet_gateway" "main" {
  vpc_id = aws_vpc.main.id
}

resource "aws_route_table" "public" {
  vpc_id = aws_vpc.main.id

  dynamic "route" {
    for_each = ["0.0.0.0/0", "10.8.0.0/16"]

    content {
      cidr_block = route.value
      gateway_id = aws_internet_gateway.main.id
    }
  }
}

resource "aws_route" "partner" {
  route_table_id         = aws_route_table.public.id
  destination_cidr_block = "172.16.0.0/12"
  gateway_id             = aws_internet_gateway.main.id
}
