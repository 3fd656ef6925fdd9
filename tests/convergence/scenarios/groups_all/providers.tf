provider "aws" {
  region = "us-east-1"

  default_tags {
    tags = { Company = "example" }
  }
}

provider "aws" {
  alias  = "west"
  region = "us-west-2"
}
