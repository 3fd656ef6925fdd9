resource "aws_s3_bucket" "archive" {
  bucket = "owners-archive"

  versioning {
    enabled = false
  }
}

resource "aws_s3_bucket_versioning" "archive" {
  bucket = aws_s3_bucket.archive.id

  versioning_configuration {
    status = "Enabled"
  }
}
