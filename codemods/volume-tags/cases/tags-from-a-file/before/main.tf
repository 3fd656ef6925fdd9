resource "aws_instance" "web" {
  ami           = "ami-12c6146b"
  instance_type = "t3.micro"
  volume_tags   = yamldecode(file("${path.module}/tags.yaml"))

  ebs_block_device {
    device_name = "/dev/sdf"
    volume_size = 1
  }
}
