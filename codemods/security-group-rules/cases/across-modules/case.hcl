findings = ["drift aws_security_group.this"]
