fold = true

findings = ["drift aws_security_group.web"]
