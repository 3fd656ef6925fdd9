resource "aws_security_group" "web" {
  vpc_id = aws_vpc.main.id
}

resource "aws_instance" "web" {
  ami             = "ami-12c6146b"
  instance_type   = "t3.micro"
  tags            = { Name = "web" }
  subnet_id       = aws_subnet.main.id
  security_groups = [aws_security_group.web.id]
}
