resource "aws_s3_bucket" "off" {
  versioning {
    enabled = false
  }
}

resource "aws_s3_bucket_versioning" "off" {
  bucket = aws_s3_bucket.off.id

  versioning_configuration {
    status = "Enabled"
  }
}

resource "aws_s3_bucket" "on" {
  versioning {
    enabled = true
  }
}

resource "aws_s3_bucket_versioning" "on" {
  bucket = aws_s3_bucket.on.id

  versioning_configuration {
    status = "Suspended"
  }
}

resource "aws_s3_bucket" "open" {
  acl = "private"
}

resource "aws_s3_bucket_acl" "open" {
  bucket = aws_s3_bucket.open.id
  acl    = "public-read"
}
