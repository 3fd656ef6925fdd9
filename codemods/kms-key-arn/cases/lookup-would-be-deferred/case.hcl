findings = ["manual aws_instance.this"]
