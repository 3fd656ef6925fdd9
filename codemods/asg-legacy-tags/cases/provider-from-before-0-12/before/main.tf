provider "aws" {
  version = "1.60.0"
}

resource "aws_autoscaling_group" "pool" {
  name                 = "pool"
  min_size             = 0
  max_size             = 2
  launch_configuration = "base"
  tags                 = [{ key = "Team", value = "ops", propagate_at_launch = true }]
}
