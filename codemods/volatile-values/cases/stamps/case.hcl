findings = [
  "drift aws_sns_topic.alerts",
  "drift aws_db_instance.orders",
  "manual aws_ssm_parameter.token",
]

reasons = ["ignoring `value` could hide changes that matter"]
