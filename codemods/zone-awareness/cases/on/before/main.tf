resource "aws_opensearch_domain" "logs" {
  domain_name = "logs"

  cluster_config {
    zone_awareness_enabled = true

    zone_awareness_config {
      availability_zone_count = 2
    }
  }
}
