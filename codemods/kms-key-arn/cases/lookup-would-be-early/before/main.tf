resource "aws_cloudformation_stack" "keys" {
  name         = "keys"
  template_url = "https://example.com/keys.json"
}

locals {
  owner = aws_cloudformation_stack.keys.id
}

module "files" {
  source     = "./files"
  key        = "alias/stack"
  depends_on = [aws_cloudformation_stack.keys]
}

resource "aws_efs_file_system" "ordered" {
  kms_key_id = "alias/stack"
  depends_on = [aws_cloudformation_stack.keys]
}

resource "aws_efs_file_system" "reading" {
  kms_key_id = "alias/stack"
  tags       = { Owner = local.owner }
}
