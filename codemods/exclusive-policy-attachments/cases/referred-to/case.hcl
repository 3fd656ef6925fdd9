findings = ["manual aws_iam_policy_attachment.agents"]

reasons = ["main.tf:13 refers to aws_iam_policy_attachment.agents, and would have to change too"]
