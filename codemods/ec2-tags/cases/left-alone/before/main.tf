resource "aws_subnet" "same" {
  vpc_id     = "vpc-1"
  cidr_block = "10.0.1.0/24"
  tags       = { Role = "1" }
}

resource "aws_ec2_tag" "same" {
  resource_id = aws_subnet.same.id
  key         = "Role"
  value       = "1"
}

resource "aws_subnet" "ignoring" {
  vpc_id     = "vpc-1"
  cidr_block = "10.0.1.0/24"

  lifecycle {
    ignore_changes = [tags]
  }
}

resource "aws_ec2_tag" "ignoring" {
  resource_id = aws_subnet.ignoring.id
  key         = "Role"
  value       = "1"
}

resource "aws_vpc" "main" {
  cidr_block = "10.0.0.0/16"
}

resource "aws_ec2_tag" "made_by_aws" {
  resource_id = aws_vpc.main.main_route_table_id
  key         = "Role"
  value       = "1"
}
