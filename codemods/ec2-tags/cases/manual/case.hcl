findings = [
  "manual aws_ec2_tag.other",
  "manual aws_ec2_tag.unknown",
]

reasons = [
  "aws_subnet.other gives the same key another value",
  "the key is not known, and `ignore_changes` takes only written-out keys",
]
