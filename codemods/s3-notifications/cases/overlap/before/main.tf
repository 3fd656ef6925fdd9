resource "aws_s3_bucket" "files" {
  bucket = "files"
}

resource "aws_s3_bucket_notification" "all" {
  bucket = aws_s3_bucket.files.id

  topic {
    topic_arn     = "arn:aws:sns:us-east-1:111122223333:a"
    events        = ["s3:ObjectCreated:*"]
    filter_prefix = "images/"
  }
}

resource "aws_s3_bucket_notification" "some" {
  bucket = aws_s3_bucket.files.id

  queue {
    queue_arn     = "arn:aws:sqs:us-east-1:111122223333:a"
    events        = ["s3:ObjectCreated:Put"]
    filter_prefix = "images/big/"
  }
}
