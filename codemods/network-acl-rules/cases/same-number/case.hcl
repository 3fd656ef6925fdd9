findings = ["manual aws_network_acl.app"]

reasons = ["aws_network_acl_rule.app repeats an inline rule"]
