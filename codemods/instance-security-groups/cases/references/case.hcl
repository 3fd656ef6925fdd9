findings = [
  "drift aws_instance.indexed",
  "drift aws_instance.joined",
  "drift aws_instance.literal",
]
