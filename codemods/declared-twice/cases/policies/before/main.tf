variable "readers" {}
variable "writers" {}
variable "is_public" {}

resource "aws_s3_bucket" "files" {
  bucket = "files"
}

resource "aws_s3_bucket_policy" "read" {
  bucket = aws_s3_bucket.files.id
  policy = var.readers
}

resource "aws_s3_bucket_policy" "write" {
  bucket = "files"
  policy = var.writers
}

resource "aws_sqs_queue" "jobs" {
  policy = jsonencode({ Statement = [] })
}

resource "aws_sqs_queue_policy" "jobs" {
  queue_url = aws_sqs_queue.jobs.id
  policy    = var.writers
}
