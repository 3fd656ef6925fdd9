version = 1

rule {
  resource = "aws_instance"
  cause    = "with an Elastic IP, `associate_public_ip_address` is read back as true, which replaces the instance on every apply"

  when {
    argument = "associate_public_ip_address"
    equals   = false
  }

  when {
    referred_by = [
      "aws_eip.instance",
      "aws_eip.network_interface",
      "aws_eip_association.instance_id",
      "aws_eip_association.network_interface_id",
    ]
  }

  ignore {
    argument = "associate_public_ip_address"
    comment  = "The Elastic IP turns associate_public_ip_address true, which would force a replacement."
  }
}
