findings = ["manual aws_dynamodb_table.events"]
