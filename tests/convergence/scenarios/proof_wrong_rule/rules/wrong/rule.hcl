version = 1

rule {
  resource = "aws_security_group"
  cause    = "this rule is wrong on purpose"

  when { argument = "description" }

  remove { argument = "description" }
}
