variable "host" {}
variable "type" {}

variable "search" {
  default = null
}

resource "aws_route53_health_check" "this" {
  fqdn             = var.host
  port             = 80
  type             = var.type
  request_interval = 30
  search_string    = var.search
}
