variable "key" {}

resource "aws_subnet" "other" {
  vpc_id     = "vpc-1"
  cidr_block = "10.0.1.0/24"
  tags       = { Role = "2" }
}

resource "aws_ec2_tag" "other" {
  resource_id = aws_subnet.other.id
  key         = "Role"
  value       = "1"
}

resource "aws_subnet" "unknown" {
  vpc_id     = "vpc-1"
  cidr_block = "10.0.1.0/24"
}

resource "aws_ec2_tag" "unknown" {
  resource_id = aws_subnet.unknown.id
  key         = var.key
  value       = "1"
}
