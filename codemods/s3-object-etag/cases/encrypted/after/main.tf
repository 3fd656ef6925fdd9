resource "aws_s3_object" "secret" {
  bucket                 = "files"
  key                    = "a"
  content                = "a"
  source_hash            = md5("a")
  server_side_encryption = "aws:kms"
}
