findings = [
  "drift aws_ec2_tag.balancer",
  "drift aws_ec2_tag.each",
]
