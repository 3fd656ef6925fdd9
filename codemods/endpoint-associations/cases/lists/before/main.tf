resource "aws_route_table" "private" {
  vpc_id = "vpc-1"
}

resource "aws_subnet" "zone" {
  count = 2

  vpc_id = "vpc-1"
}

resource "aws_vpc_endpoint" "gateway" {
  vpc_id          = "vpc-1"
  service_name    = "com.amazonaws.eu-west-1.s3"
  route_table_ids = [aws_route_table.private.id, "rtb-2"]
}

resource "aws_vpc_endpoint_route_table_association" "gateway" {
  vpc_endpoint_id = aws_vpc_endpoint.gateway.id
  route_table_id  = "rtb-9"
}

resource "aws_vpc_endpoint" "interface" {
  vpc_id       = "vpc-1"
  service_name = "com.amazonaws.eu-west-1.s3"
  subnet_ids   = aws_subnet.zone[*].id
}

resource "aws_vpc_endpoint_subnet_association" "extra" {
  vpc_endpoint_id = aws_vpc_endpoint.interface.id
  subnet_id       = "subnet-9"
}
