findings = ["drift aws_instance.this"]
