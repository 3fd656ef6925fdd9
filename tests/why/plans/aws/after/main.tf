provider "aws" {}

variable "hosts" {
  type = map(object({ address = string, ttl = optional(number, 300) }))
}

variable "domain" {
  default = "example.org"
}

resource "aws_route53_zone" "this" {
  name = var.domain
}

resource "aws_route53_record" "host" {
  for_each = var.hosts

  zone_id = aws_route53_zone.this.zone_id
  name    = each.key
  type    = "AAAA"
  ttl     = each.value.ttl
  records = [each.value.address]
}

resource "aws_route53_record" "mail" {
  zone_id = aws_route53_zone.this.zone_id
  name    = "mail"
  type    = "MX"
  ttl     = 300
  records = ["20 spare.${var.domain}.", "10 relay.${var.domain}."]
}

resource "aws_vpc" "this" {
  cidr_block = "10.8.0.0/16"
}

resource "aws_vpn_gateway" "branch" {}

resource "aws_internet_gateway" "this" {
  vpc_id = aws_vpc.this.id
}

resource "aws_route_table" "this" {
  vpc_id = aws_vpc.this.id

  route {
    cidr_block = "192.168.4.0/24"
    gateway_id = aws_vpn_gateway.branch.id
  }

  route {
    cidr_block = "0.0.0.0/0"
    gateway_id = aws_internet_gateway.this.id
  }
}

resource "aws_vpc_dhcp_options" "this" {
  ntp_servers = [
    "10.8.0.9", # The oldest.
    # In the other zone.
    "10.8.1.9",
  ]
}

resource "aws_vpc_dhcp_options_association" "this" {
  vpc_id          = aws_vpc.this.id
  dhcp_options_id = aws_vpc_dhcp_options.this.id
}

resource "aws_kms_key" "alerts" {}

resource "aws_sns_topic" "alerts" {
  name              = "alerts"
  kms_master_key_id = aws_kms_key.alerts.arn
}

resource "aws_cloudwatch_dashboard" "alerts" {
  dashboard_name = "alerts"
  dashboard_body = <<-JSON
    {
      "widgets": [{
        "type": "text",
        "width": 12,
        "properties": { "markdown": "Topic ${aws_sns_topic.alerts.name}" },
        "height": 6
      }]
    }
  JSON
}

resource "aws_db_parameter_group" "ledger" {
  name   = "ledger"
  family = "postgres16"

  parameter {
    name  = "timezone"
    value = "UTC"
  }

  parameter {
    name         = "autovacuum"
    value        = "1"
    apply_method = "pending-reboot"
  }
}

module "ledger_check" {
  source = "./modules/check"

  host = "ledger.${var.domain}"
  type = "TCP"
}

module "site_check" {
  source = "./modules/check"

  host   = "www.${var.domain}"
  type   = "HTTP_STR_MATCH"
  search = "ready"
}

module "invoices" {
  source = "./modules/worker"

  name = "invoices"
}

output "options" {
  value = aws_vpc_dhcp_options.this.id
}
