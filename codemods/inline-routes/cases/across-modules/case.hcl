findings = ["drift aws_route_table.this"]
imports  = ["# module.network.aws_route.this_default <ROUTE_TABLE>_0.0.0.0/0"]
