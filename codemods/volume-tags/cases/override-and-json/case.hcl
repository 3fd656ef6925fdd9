findings = ["manual aws_instance.generated", "manual aws_instance.overridden"]
