version = 1

pair {
  parent        = "aws_autoscaling_group"
  list          = "target_group_arns"
  element       = "lb_target_group_arn"
  child         = "aws_autoscaling_attachment"
  nouns         = ["group", "target group"]
  link          = { autoscaling_group_name = "id" }
  named_by      = "name"
  import_id     = null
  since         = "4.0"
  always_claims = ["3.0", "5.1"]
  caveat        = "when the group is next created, its first instances launch before they are attached"

  rival {
    resource = "aws_autoscaling_attachment"
    link     = "autoscaling_group_name"
    rename   = { target_group_arns = "alb_target_group_arn" }
  }
}

pair {
  parent        = "aws_autoscaling_group"
  list          = "load_balancers"
  element       = "elb"
  child         = "aws_autoscaling_attachment"
  nouns         = ["group", "load balancer"]
  link          = { autoscaling_group_name = "id" }
  named_by      = "name"
  import_id     = null
  always_claims = ["3.0", "5.1"]
  caveat        = "when the group is next created, its first instances launch before they are attached"
}
