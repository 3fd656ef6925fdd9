provider "aws" {
  region = "us-east-1"
}

resource "aws_vpc" "main" {
  cidr_block = "10.0.0.0/16"
}

resource "aws_subnet" "zone" {
  count = 2

  vpc_id            = aws_vpc.main.id
  cidr_block        = "10.0.${count.index}.0/24"
  availability_zone = "us-east-1${["a", "b"][count.index]}"
  tags              = { Name = "zone-${count.index}" }
}

resource "aws_ec2_tag" "balancer" {
  resource_id = aws_subnet.zone[0].id
  key         = "kubernetes.io/role/elb"
  value       = "1"
}

resource "aws_security_group" "client" {
  name   = "client"
  vpc_id = aws_vpc.main.id
}

resource "aws_security_group" "web" {
  name   = "web"
  vpc_id = aws_vpc.main.id

  ingress {
    description     = "HTTPS"
    protocol        = "tcp"
    from_port       = 443
    to_port         = 443
    cidr_blocks     = ["10.1.0.0/16", "10.2.0.0/16"]
    security_groups = [aws_security_group.client.id]
    self            = true
  }

  egress {
    protocol    = "-1"
    from_port   = 0
    to_port     = 0
    cidr_blocks = ["0.0.0.0/0"]
  }
}

resource "aws_vpc_security_group_ingress_rule" "ssh" {
  security_group_id = aws_security_group.web.id
  ip_protocol       = "tcp"
  from_port         = 22
  to_port           = 22
  cidr_ipv4         = "10.9.0.0/16"
}

module "guard" {
  source   = "./guard"
  for_each = toset(["blue", "green"])

  name   = each.key
  vpc_id = aws_vpc.main.id
  ports  = [53, 123]
}

resource "aws_security_group_rule" "mail" {
  security_group_id = module.guard["blue"].id
  type              = "egress"
  protocol          = "tcp"
  from_port         = 25
  to_port           = 25
  cidr_blocks       = ["10.8.0.0/16"]
}

resource "aws_network_acl" "edge" {
  vpc_id = aws_vpc.main.id

  ingress {
    rule_no    = 100
    action     = "allow"
    protocol   = "tcp"
    cidr_block = "10.1.0.0/16"
    from_port  = 443
    to_port    = 443
  }
}

resource "aws_network_acl_rule" "mail" {
  network_acl_id = aws_network_acl.edge.id
  rule_number    = 200
  rule_action    = "deny"
  protocol       = "tcp"
  cidr_block     = "0.0.0.0/0"
  from_port      = 25
  to_port        = 25
}

resource "aws_route_table" "zone" {
  count = 2

  vpc_id = aws_vpc.main.id
}

resource "aws_vpc_endpoint" "s3" {
  vpc_id          = aws_vpc.main.id
  service_name    = "com.amazonaws.us-east-1.s3"
  route_table_ids = [aws_route_table.zone[0].id]
}

resource "aws_vpc_endpoint_route_table_association" "second" {
  vpc_endpoint_id = aws_vpc_endpoint.s3.id
  route_table_id  = aws_route_table.zone[1].id
}

resource "aws_vpc_endpoint" "logs" {
  vpc_id            = aws_vpc.main.id
  service_name      = "com.amazonaws.us-east-1.logs"
  vpc_endpoint_type = "Interface"
  subnet_ids        = [aws_subnet.zone[0].id]
}

resource "aws_vpc_endpoint_subnet_association" "second" {
  vpc_endpoint_id = aws_vpc_endpoint.logs.id
  subnet_id       = aws_subnet.zone[1].id
}

resource "aws_network_interface" "spare" {
  subnet_id       = aws_subnet.zone[1].id
  security_groups = [aws_security_group.web.id]
}

resource "aws_network_interface_sg_attachment" "client" {
  network_interface_id = aws_network_interface.spare.id
  security_group_id    = aws_security_group.client.id
}
