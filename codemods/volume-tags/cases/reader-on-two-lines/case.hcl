findings = ["drift aws_instance.web"]
