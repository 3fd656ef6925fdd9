variable "is_spread" {
  default = false
}

provider "aws" {}

resource "aws_opensearch_domain" "logs" {
  domain_name = "logs"

  cluster_config {
    zone_awareness_enabled = false
  }
}

resource "aws_opensearch_domain" "search" {
  domain_name = "search"

  cluster_config {
    zone_awareness_enabled = var.is_spread

    dynamic "zone_awareness_config" {
      for_each = var.is_spread ? [1] : []

      content {
        availability_zone_count = 2
      }
    }
  }
}
