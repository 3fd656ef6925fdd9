provider "aws" {
  region            = "us-east-1"
  s3_use_path_style = true
}

resource "aws_s3_bucket" "inbox" {
  bucket = "owners-inbox"
}

resource "aws_sqs_queue" "this" {
  for_each = toset(["images", "texts"])

  name = each.key
}

resource "aws_s3_bucket_notification" "images" {
  bucket = aws_s3_bucket.inbox.id

  queue {
    id            = "images"
    queue_arn     = aws_sqs_queue.this["images"].arn
    events        = ["s3:ObjectCreated:*"]
    filter_prefix = "images/"
  }
}

resource "aws_s3_bucket_notification" "texts" {
  bucket = aws_s3_bucket.inbox.id

  queue {
    id            = "texts"
    queue_arn     = aws_sqs_queue.this["texts"].arn
    events        = ["s3:ObjectCreated:*"]
    filter_prefix = "texts/"
  }
}

resource "aws_s3_object" "large" {
  bucket = aws_s3_bucket.inbox.id
  key    = "large.bin"
  source = "large.bin"
  etag   = filemd5("large.bin")
}
