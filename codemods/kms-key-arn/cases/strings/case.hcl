findings = [
  "drift aws_instance.web",
  "drift aws_instance.web",
  "drift aws_instance.own",
  "manual aws_instance.optional",
]
