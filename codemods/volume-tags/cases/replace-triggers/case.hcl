findings = ["manual aws_instance.by_tags", "manual aws_instance.by_any_change", "drift aws_instance.by_id"]
reasons  = ["replace terraform_data.on_tags", "replace terraform_data.on_any_change"]
