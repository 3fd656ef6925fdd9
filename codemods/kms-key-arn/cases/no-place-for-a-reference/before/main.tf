variable "key" {
  type = string
}

module "given" {
  source = "./files"
  key    = var.key
}

module "unset" {
  source = "./files"
}
