findings = ["drift aws_instance.looped"]
