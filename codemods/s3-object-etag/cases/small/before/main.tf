resource "aws_s3_object" "code" {
  bucket = "files"
  key    = "a"
  source = "${path.module}/main.tf"
  etag   = filemd5("${path.module}/main.tf")
}
