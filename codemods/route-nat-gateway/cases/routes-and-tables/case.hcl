findings = ["drift aws_route.private", "drift aws_route_table.mixed"]
