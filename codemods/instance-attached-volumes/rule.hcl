version = 1

rule {
  resource = "aws_instance"
  cause    = "an attached volume is read back as one more `ebs_block_device`, which replaces the instance on every apply"

  when {
    argument = "ebs_block_device"
  }

  when {
    referred_by = "aws_volume_attachment.instance_id"
  }

  ignore {
    argument = "ebs_block_device"
    comment  = "Attached volumes show up in ebs_block_device and would force a replacement."
  }
}
