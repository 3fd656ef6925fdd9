findings = ["manual aws_route_table.listed", "manual aws_route_table.single"]
reasons  = ["is JSON", "is JSON"]
