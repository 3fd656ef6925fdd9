resource "aws_instance" "overridden" {
  root_block_device {
    volume_size = 100
  }
}
