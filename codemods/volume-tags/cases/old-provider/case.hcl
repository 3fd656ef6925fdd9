all = true

findings = ["manual aws_instance.web"]
