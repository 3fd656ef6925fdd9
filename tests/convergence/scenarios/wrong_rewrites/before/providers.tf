provider "aws" {
  region = "us-east-1"
}

resource "aws_launch_template" "node" {
  image_id      = "ami-12c6146b"
  instance_type = "t3.micro"
}
