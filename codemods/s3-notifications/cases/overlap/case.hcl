findings = ["manual aws_s3_bucket_notification.some"]

reasons = ["a target may have the events and keys, or the ID, of one in aws_s3_bucket_notification.all, which S3 rejects"]
