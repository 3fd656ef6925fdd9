findings = ["drift aws_route_table.private"]
