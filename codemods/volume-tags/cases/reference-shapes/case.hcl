findings = [
  "drift aws_instance.by_local",
  "drift aws_instance.by_element",
  "drift aws_instance.by_each",
]
