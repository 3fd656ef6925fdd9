findings = [
  "drift aws_s3_bucket_notification.logs",
  "drift aws_s3_bucket_notification.gone",
]
