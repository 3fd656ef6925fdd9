findings = ["drift aws_route_table.listed", "drift aws_route_table.emptied", "drift aws_default_route_table.main"]
