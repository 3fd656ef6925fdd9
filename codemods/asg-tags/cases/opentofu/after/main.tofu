variable "on" {
  default = false
}

provider "aws" {
  alias    = "by_region"
  for_each = toset(["us-east-1", "us-west-2"])
  region   = each.key
}

resource "aws_autoscaling_group" "optional" {
  name                 = "optional"
  min_size             = 0
  max_size             = 2
  launch_configuration = "base"

  lifecycle {
    enabled = var.on

    # The tags are managed by aws_autoscaling_group_tag resources.
    ignore_changes = [tag]
  }
}

resource "aws_autoscaling_group_tag" "optional_team" {
  autoscaling_group_name = aws_autoscaling_group.optional.id

  tag {
    key                 = "Team"
    value               = "yes"
    propagate_at_launch = true
  }

  lifecycle {
    enabled = var.on
  }
}

resource "aws_autoscaling_group_tag" "optional_tags" {
  for_each = var.on ? { for key, value in { Role = "node" } : key => value } : {}

  autoscaling_group_name = aws_autoscaling_group.optional.id

  tag {
    key                 = each.key
    value               = each.value
    propagate_at_launch = true
  }
}

resource "aws_autoscaling_group_tag" "optional_zone" {
  for_each = merge(flatten([
    for enabled in range(var.on ? 1 : 0) : [
      for tag in ["a"] : { ("Zone-${tag}") = tag }
    ]
  ])...)

  autoscaling_group_name = aws_autoscaling_group.optional.id

  tag {
    key                 = "Zone-${each.value}"
    value               = each.value
    propagate_at_launch = true
  }
}

resource "aws_autoscaling_group" "regional" {
  provider = aws.by_region[each.key]
  for_each = toset(["us-east-1"])

  name                 = "regional"
  min_size             = 0
  max_size             = 2
  launch_configuration = "base"

  lifecycle {
    # The tags are managed by aws_autoscaling_group_tag resources.
    ignore_changes = [tag]
  }
}

resource "aws_autoscaling_group_tag" "regional_tags" {
  provider = aws.by_region[each.value.group]
  for_each = merge([
    for group_key, group in toset(["us-east-1"]) : {
      for key, value in { Role = "node" } :
      "${group_key}/${key}" => { group = group_key, key = key, value = value }
    }
  ]...)

  autoscaling_group_name = aws_autoscaling_group.regional[each.value.group].id

  tag {
    key                 = each.value.key
    value               = each.value.value
    propagate_at_launch = true
  }
}
