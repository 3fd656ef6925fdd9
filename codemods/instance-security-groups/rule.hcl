version = 1

rule {
  resource = ["aws_instance", "aws_spot_instance_request"]
  cause    = "`security_groups` is read back as names, so IDs in it replace the instance on every apply"

  when {
    argument    = "security_groups"
    starts_with = "sg-"
    refers_to = [
      "aws_security_group.id",
      "aws_security_groups.ids",
      "aws_default_security_group.id",
      "aws_vpc.default_security_group_id",
      "aws_default_vpc.default_security_group_id",
      "module.security_group_id",
      "module.this_security_group_id",
      "module.default_security_group_id",
    ]
  }

  rename {
    argument = "security_groups"
    to       = "vpc_security_group_ids"
  }
}
