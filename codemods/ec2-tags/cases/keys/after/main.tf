resource "aws_subnet" "app" {
  vpc_id     = "vpc-1"
  cidr_block = "10.0.1.0/24"
  tags       = { Name = "app" }

  lifecycle {
    # Set by aws_ec2_tag.
    ignore_changes = [tags["kubernetes.io/role/elb"], tags["Team"], tags["Tier"]]
  }
}

resource "aws_ec2_tag" "balancer" {
  resource_id = aws_subnet.app.id
  key         = "kubernetes.io/role/elb"
  value       = "1"
}

resource "aws_ec2_tag" "each" {
  for_each = { Team = "shop", Tier = "web" }

  resource_id = aws_subnet.app.id
  key         = each.key
  value       = each.value
}
