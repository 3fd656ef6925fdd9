findings = ["drift aws_instance.looped", "drift aws_instance.listed"]
