findings = [
  "drift aws_vpc_endpoint.gateway",
  "drift aws_vpc_endpoint.interface",
]
