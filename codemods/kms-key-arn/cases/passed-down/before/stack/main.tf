variable "key" {
  type = string
}

module "files" {
  source = "../files"
  key    = var.key
}
