resource "aws_kms_key" "main" {}

resource "aws_kms_alias" "main" {
  name          = "alias/main"
  target_key_id = aws_kms_key.main.id
}

module "checked" {
  source = "./checked"
  key    = aws_kms_alias.main.name
}

module "counted" {
  source = "./counted"
  key    = "alias/main"
}

module "tagged" {
  source = "./tagged"
  key    = aws_kms_key.main.id
}
