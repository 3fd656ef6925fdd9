findings = ["drift aws_instance.gateway"]
