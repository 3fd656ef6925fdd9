all = true
imports = [
  "aws_autoscaling_group_tag.pool_tags[\"a%2Fb/c\"] a-b,c",
  "aws_autoscaling_group_tag.pool_tags[\"a/b/c\"] a,b/c",
]
