findings = [
  "drift aws_network_interface.written",
  "drift aws_network_interface.computed",
]
