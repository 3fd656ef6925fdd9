with = ["volume-tags", "instance-elastic-ip", "instance-security-groups"]

findings = [
  "drift aws_instance.db",
  "drift aws_instance.db",
  "drift aws_instance.db",
  "drift aws_instance.db",
]
