resource "aws_s3_bucket" "on" {
  versioning {
    enabled = true
  }
}

resource "aws_s3_bucket_versioning" "on" {
  bucket = aws_s3_bucket.on.id

  versioning_configuration {
    status = "Enabled"
  }
}

resource "aws_s3_bucket" "closed" {
  acl = "private"
}

resource "aws_s3_bucket_acl" "closed" {
  bucket = aws_s3_bucket.closed.id
  acl    = "private"
}
