data "aws_ssm_parameter" "tags" {
  name = "/workers/tags"
}

resource "aws_autoscaling_group" "workers" {
  min_size = 0
  max_size = 4

  dynamic "tag" {
    for_each = jsondecode(data.aws_ssm_parameter.tags.insecure_value)

    content {
      key                 = tag.key
      value               = tag.value
      propagate_at_launch = true
    }
  }
}

resource "aws_ecs_capacity_provider" "workers" {
  name = "workers"

  auto_scaling_group_provider {
    auto_scaling_group_arn = aws_autoscaling_group.workers.arn
  }
}
