variable "moto_url" {
  type = string
}

provider "aws" {
  region = "us-east-1"

  # Provider 4 does not read AWS_ENDPOINT_URL.
  endpoints {
    autoscaling = var.moto_url
    ec2         = var.moto_url
    iam         = var.moto_url
    sts         = var.moto_url
  }
}
