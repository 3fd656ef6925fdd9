resource "aws_vpc_endpoint" "other_list" {
  vpc_id       = "vpc-1"
  service_name = "com.amazonaws.eu-west-1.s3"
  subnet_ids   = ["subnet-1"]
}

resource "aws_vpc_endpoint_route_table_association" "other_list" {
  vpc_endpoint_id = aws_vpc_endpoint.other_list.id
  route_table_id  = "rtb-9"
}

resource "aws_vpc_endpoint" "agreeing" {
  vpc_id          = "vpc-1"
  service_name    = "com.amazonaws.eu-west-1.s3"
  route_table_ids = ["rtb-9"]
}

resource "aws_vpc_endpoint_route_table_association" "agreeing" {
  vpc_endpoint_id = aws_vpc_endpoint.agreeing.id
  route_table_id  = "rtb-9"
}

resource "aws_vpc_endpoint" "unset" {
  vpc_id          = "vpc-1"
  service_name    = "com.amazonaws.eu-west-1.s3"
  route_table_ids = null
}

resource "aws_vpc_endpoint_route_table_association" "unset" {
  vpc_endpoint_id = aws_vpc_endpoint.unset.id
  route_table_id  = "rtb-9"
}
