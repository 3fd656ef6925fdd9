findings = ["drift aws_network_acl.app"]
