states   = ["state.json"]
findings = ["drift aws_route_table.public"]
imports = [
  "aws_route.public_default rtb-1_0.0.0.0/0",
  "aws_route.public_default_ipv6 rtb-1_::/0",
  "aws_route.public_pl_1 rtb-1_pl-1",
]
