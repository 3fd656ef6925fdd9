states = ["state.json"]

findings = [
  "drift aws_security_group.web",
  "drift aws_security_group.web",
]

imports = [
  "aws_security_group_rule.web_egress_all sg-w_egress_-1_0_0_0.0.0.0/0_::/0",
  "aws_security_group_rule.web_ingress_tcp_443 sg-w_ingress_tcp_443_443_10.2.0.0/16_10.1.0.0/16",
  "aws_security_group_rule.web_ingress_tcp_443_self sg-w_ingress_tcp_443_443_self",
  "aws_security_group_rule.web_ingress_tcp_443_balancer sg-w_ingress_tcp_443_443_sg-b",
]
