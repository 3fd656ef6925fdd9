findings = ["drift aws_s3_object.secret"]
