run "tags" {
  assert {
    condition     = length(aws_autoscaling_group.tested.tag) == 1
    error_message = "One tag."
  }
}
