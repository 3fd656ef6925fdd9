# moto stores what it is sent. For the first apply only, this sends what AWS would store.

resource "aws_ebs_volume" "by_alias" {
  kms_key_id = aws_kms_key.disks.arn
}

module "scratch" {
  key = aws_kms_key.disks.arn
}

resource "aws_instance" "by_key_id" {
  root_block_device {
    encrypted  = true
    kms_key_id = aws_kms_key.disks.arn
  }
}

resource "aws_route_table" "inline" {
  route {
    cidr_block     = "0.0.0.0/0"
    nat_gateway_id = aws_nat_gateway.egress.id
  }
}

resource "aws_route" "separate" {
  gateway_id     = null
  nat_gateway_id = aws_nat_gateway.egress.id
}
