environment = "prod"
ami         = "ami-12c6146b"
