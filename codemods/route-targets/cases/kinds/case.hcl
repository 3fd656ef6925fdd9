findings = [
  "drift aws_route.peer",
  "drift aws_route_table.spoke",
  "drift aws_route_table.spoke",
]
