findings = [
  "manual aws_s3_bucket_policy.write",
  "manual aws_sqs_queue_policy.jobs",
]

reasons = [
  "only you can say which policy is meant",
  "only you can say which policy is meant",
]
