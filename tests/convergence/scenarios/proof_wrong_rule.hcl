version = 1

rule {
  resource = "aws_vpc"
  cause    = "this rule is wrong on purpose"

  when { argument = "enable_dns_support" }

  remove { argument = "enable_dns_support" }
}
