resource "aws_s3_bucket" "files" {
  bucket = "files"
}

resource "terraform_data" "permission" {}

resource "aws_s3_bucket_notification" "images" {
  bucket = aws_s3_bucket.files.id

  topic {
    topic_arn     = "arn:aws:sns:us-east-1:111122223333:a"
    events        = ["s3:ObjectCreated:*"]
    filter_prefix = "images/"
  }
}

resource "aws_s3_bucket_notification" "logs" {
  bucket = aws_s3_bucket.files.bucket

  # For the indexer.
  queue {
    queue_arn     = "arn:aws:sqs:us-east-1:111122223333:a"
    events        = ["s3:ObjectCreated:*"]
    filter_prefix = "logs/"
  }

  depends_on = [terraform_data.permission]
}

resource "aws_s3_bucket_notification" "gone" {
  bucket      = aws_s3_bucket.files.id
  eventbridge = true

  queue {
    queue_arn     = "arn:aws:sqs:us-east-1:111122223333:a"
    events        = ["s3:ObjectRemoved:*"]
    filter_prefix = ""
  }
}
