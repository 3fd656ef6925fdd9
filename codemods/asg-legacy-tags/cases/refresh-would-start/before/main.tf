terraform {
  required_providers {
    aws = { source = "hashicorp/aws", version = "~> 4.67" }
  }
}

variable "triggers" {
  default = ["tags"]
}

resource "aws_autoscaling_group" "listed" {
  name                 = "listed"
  min_size             = 0
  max_size             = 2
  launch_configuration = "base"
  tags                 = [{ key = "Team", value = "ops", propagate_at_launch = true }]

  instance_refresh {
    strategy = "Rolling"
    triggers = ["tags"]
  }
}

resource "aws_autoscaling_group" "passed_in" {
  name                 = "passed_in"
  min_size             = 0
  max_size             = 2
  launch_configuration = "base"
  tags                 = [{ key = "Team", value = "ops", propagate_at_launch = true }]

  instance_refresh {
    strategy = "Rolling"
    triggers = var.triggers
  }
}
