findings = [
  "manual aws_instance.both",
  "manual aws_instance.read",
  "manual aws_instance.looped",
]
