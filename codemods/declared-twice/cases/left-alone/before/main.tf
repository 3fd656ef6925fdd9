variable "readers" {}
variable "writers" {}
variable "is_public" {}

resource "aws_s3_bucket" "files" {
  bucket = "files"
}

resource "aws_s3_bucket_policy" "public" {
  count = var.is_public ? 1 : 0

  bucket = aws_s3_bucket.files.id
  policy = var.readers
}

resource "aws_s3_bucket_policy" "private" {
  count = var.is_public ? 0 : 1

  bucket = aws_s3_bucket.files.id
  policy = var.writers
}

resource "aws_s3_bucket_policy" "once" {
  bucket = "other"
  policy = var.readers
}

resource "aws_s3_bucket_policy" "again" {
  bucket = "other"
  policy = var.readers
}

resource "aws_s3_bucket_policy" "far" {
  region = "eu-west-1"
  bucket = "other"
  policy = var.writers
}
