all     = true
reasons = ["predates Terraform 0.12"]
