resource "aws_security_group" "described" {
  vpc_id      = aws_vpc.main.id
  description = terraform.workspace == "blue" ? "Blue" : "Managed by Terraform"
}
