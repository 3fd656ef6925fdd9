provider "aws" {}

locals {
  time_servers = ["10.8.1.9", "10.8.0.9"]
}

resource "aws_vpc" "this" {
  cidr_block = "10.8.0.0/16"
}

resource "aws_vpc_dhcp_options" "this" {
  ntp_servers = local.time_servers
}

resource "aws_vpc_dhcp_options_association" "this" {
  vpc_id          = aws_vpc.this.id
  dhcp_options_id = aws_vpc_dhcp_options.this.id
}

resource "aws_kms_key" "alerts" {}

resource "aws_sns_topic" "alerts" {
  name              = "alerts"
  kms_master_key_id = aws_kms_key.alerts.key_id
}
