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

  # For the indexer.
  queue {
    queue_arn     = "arn:aws:sqs:us-east-1:111122223333:a"
    events        = ["s3:ObjectCreated:*"]
    filter_prefix = "logs/"
  }

  eventbridge = true

  queue {
    queue_arn     = "arn:aws:sqs:us-east-1:111122223333:a"
    events        = ["s3:ObjectRemoved:*"]
    filter_prefix = ""
  }

  depends_on = [terraform_data.permission]
}

removed {
  from = aws_s3_bucket_notification.logs

  lifecycle {
    destroy = false
  }
}

removed {
  from = aws_s3_bucket_notification.gone

  lifecycle {
    destroy = false
  }
}
