findings = ["drift aws_instance.db"]
