findings = [
  "drift aws_opensearch_domain.logs",
  "drift aws_opensearch_domain.search",
]
