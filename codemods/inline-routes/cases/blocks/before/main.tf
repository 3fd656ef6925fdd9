resource "aws_route_table" "public" {
  vpc_id = "vpc-1"

  # The way out.
  route {
    cidr_block = "0.0.0.0/0"
    gateway_id = "igw-1" # shared
  }

  route {
    ipv6_cidr_block        = "::/0"
    egress_only_gateway_id = "eigw-1"
  }

  route {
    destination_prefix_list_id = "pl-1"
    transit_gateway_id         = "tgw-1"
  }

  # Not applied yet, so there is nothing to import.
  route {
    cidr_block         = "10.9.0.0/16"
    transit_gateway_id = "tgw-1"
  }

  tags = { Name = "public" }
}

resource "aws_route" "public_partner" {
  route_table_id            = aws_route_table.public.id
  destination_cidr_block    = "172.16.0.0/12"
  vpc_peering_connection_id = "pcx-1"
}
