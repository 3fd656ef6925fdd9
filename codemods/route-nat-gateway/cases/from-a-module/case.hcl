findings = ["drift aws_route.private"]
