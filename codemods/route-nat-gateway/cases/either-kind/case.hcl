findings = ["manual aws_route.default"]
