findings = ["drift aws_route_table.zone", "drift aws_route_table.tier", "drift aws_route_table.single"]
imports = [
  "# aws_route.zone_default[0] <ROUTE_TABLE>_0.0.0.0/0",
  "# aws_route.zone_default[1] <ROUTE_TABLE>_0.0.0.0/0",
  "# aws_route.tier_routes[\"app/10.1.0.0/16\"] <ROUTE_TABLE>_10.1.0.0/16",
  "# aws_route.tier_routes[\"app/fd00::/8\"] <ROUTE_TABLE>_fd00::/8",
  "# aws_route.single_peers[\"10.2.0.0/16\"] <ROUTE_TABLE>_10.2.0.0/16",
]
