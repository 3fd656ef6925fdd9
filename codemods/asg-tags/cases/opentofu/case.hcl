all     = true
imports = ["aws_autoscaling_group_tag.regional_tags[\"us-east-1/Role\"] regional,Role"]
