states = ["state.json"]
findings = [
  "drift aws_instance.by_template",
  "drift aws_instance.other_device",
  "drift aws_instance.by_state",
  "manual aws_instance.unseen_template",
]
reasons = ["may be one that is kept"]
