provider "example.com/hashicorp/aws" {
  version = "3.23.0"
}
