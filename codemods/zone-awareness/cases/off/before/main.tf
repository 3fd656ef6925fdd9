variable "is_spread" {
  default = false
}

provider "aws" {}

resource "aws_opensearch_domain" "logs" {
  domain_name = "logs"

  cluster_config {
    zone_awareness_enabled = false

    zone_awareness_config {
      availability_zone_count = 2
    }
  }
}

resource "aws_opensearch_domain" "search" {
  domain_name = "search"

  cluster_config {
    zone_awareness_enabled = var.is_spread

    zone_awareness_config {
      availability_zone_count = 2
    }
  }
}
