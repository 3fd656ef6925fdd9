provider "aws" {
  region = "us-east-1"

  default_tags {
    tags = { Company = "example" }
  }

  ignore_tags {
    key_prefixes = ["kubernetes.io/"]
  }
}

provider "aws" {
  alias  = "west"
  region = "us-west-2"

  ignore_tags {
    keys = ["Patched"]
  }
}
