resource "aws_route_table" "private" {
  vpc_id = "vpc-1"
}

resource "aws_subnet" "zone" {
  count = 2

  vpc_id = "vpc-1"
}

resource "aws_vpc_endpoint" "gateway" {
  vpc_id       = "vpc-1"
  service_name = "com.amazonaws.eu-west-1.s3"
}

resource "aws_vpc_endpoint_route_table_association" "gateway_private" {
  vpc_endpoint_id = aws_vpc_endpoint.gateway.id
  route_table_id  = aws_route_table.private.id
}

resource "aws_vpc_endpoint_route_table_association" "gateway_rtb_2" {
  vpc_endpoint_id = aws_vpc_endpoint.gateway.id
  route_table_id  = "rtb-2"
}

resource "aws_vpc_endpoint_route_table_association" "gateway" {
  vpc_endpoint_id = aws_vpc_endpoint.gateway.id
  route_table_id  = "rtb-9"
}

resource "aws_vpc_endpoint" "interface" {
  vpc_id       = "vpc-1"
  service_name = "com.amazonaws.eu-west-1.s3"
}

resource "aws_vpc_endpoint_subnet_association" "interface_zone" {
  for_each = {
    for position, element in aws_subnet.zone[*].id :
    position => element
  }

  vpc_endpoint_id = aws_vpc_endpoint.interface.id
  subnet_id       = each.value
}

resource "aws_vpc_endpoint_subnet_association" "extra" {
  vpc_endpoint_id = aws_vpc_endpoint.interface.id
  subnet_id       = "subnet-9"
}
