findings = [
  "manual aws_s3_bucket.off",
  "manual aws_s3_bucket.on",
  "manual aws_s3_bucket.open",
]

reasons = [
  "choose which of the two is right, put that in the resource, and remove `versioning`",
  "choose which of the two is right, put that in the resource, and remove `versioning`",
  "choose which of the two is right, put that in the resource, and remove `acl`",
]
