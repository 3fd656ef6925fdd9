resource "aws_s3_bucket_notification" "one" {
  bucket = "one"

  topic {
    topic_arn     = "arn:aws:sns:us-east-1:111122223333:a"
    events        = ["s3:ObjectCreated:*"]
    filter_prefix = "a/"
  }
}

resource "aws_s3_bucket_notification" "two" {
  bucket = "two"

  topic {
    topic_arn     = "arn:aws:sns:us-east-1:111122223333:a"
    events        = ["s3:ObjectCreated:*"]
    filter_prefix = "b/"
  }
}
