findings = [
  "drift aws_eks_node_group.written",
  "drift aws_eks_node_group.passed",
  "manual aws_eks_node_group.foreign",
]

reasons = ["\"$Latest\" is used with a launch template that is not referred to directly"]
