version = 1

pair {
  parent    = ["aws_security_group", "aws_default_security_group"]
  block     = "ingress"
  child     = "aws_security_group_rule"
  nouns     = ["security group", "rule"]
  link      = { security_group_id = "id" }
  set       = { type = "ingress" }
  key       = ["protocol", "from_port", "to_port"]
  rename    = { security_groups = "source_security_group_id" }
  import_id = "${parent.id}_${type}_${lower(protocol)}_${from_port}_${to_port}_${join("_", cidr_blocks, ipv6_cidr_blocks, prefix_list_ids, self, source_security_group_id)}"
  ids       = { aws_security_group = "id", aws_ec2_managed_prefix_list = "id" }
  names     = { "-1" = "all", "0" = "" }
  synonyms  = { all = "-1", "6" = "tcp", TCP = "tcp", "17" = "udp", UDP = "udp" }
  fold      = "optional"

  part { any = ["cidr_blocks", "ipv6_cidr_blocks", "prefix_list_ids"] }
  part { flag = "self" }
  part { each = "security_groups" }

  rival {
    resource = "aws_vpc_security_group_ingress_rule"
    link     = "security_group_id"

    rename = {
      protocol         = "ip_protocol"
      cidr_blocks      = "cidr_ipv4"
      ipv6_cidr_blocks = "cidr_ipv6"
      prefix_list_ids  = "prefix_list_id"
      security_groups  = "referenced_security_group_id"
    }
  }

  refuse {
    argument    = "security_groups"
    unless_like = "^([0-9]+/)?sg-"
    reads       = "name"
    why         = "a source is a group's name, which aws_security_group_rule does not take"
    by_hand     = "write its ID"
  }
}

pair {
  parent    = ["aws_security_group", "aws_default_security_group"]
  block     = "egress"
  child     = "aws_security_group_rule"
  nouns     = ["security group", "rule"]
  link      = { security_group_id = "id" }
  set       = { type = "egress" }
  key       = ["protocol", "from_port", "to_port"]
  rename    = { security_groups = "source_security_group_id" }
  import_id = "${parent.id}_${type}_${lower(protocol)}_${from_port}_${to_port}_${join("_", cidr_blocks, ipv6_cidr_blocks, prefix_list_ids, self, source_security_group_id)}"
  ids       = { aws_security_group = "id", aws_ec2_managed_prefix_list = "id" }
  names     = { "-1" = "all", "0" = "" }
  synonyms  = { all = "-1", "6" = "tcp", TCP = "tcp", "17" = "udp", UDP = "udp" }
  fold      = "optional"

  part { any = ["cidr_blocks", "ipv6_cidr_blocks", "prefix_list_ids"] }
  part { flag = "self" }
  part { each = "security_groups" }

  rival {
    resource = "aws_vpc_security_group_egress_rule"
    link     = "security_group_id"

    rename = {
      protocol         = "ip_protocol"
      cidr_blocks      = "cidr_ipv4"
      ipv6_cidr_blocks = "cidr_ipv6"
      prefix_list_ids  = "prefix_list_id"
      security_groups  = "referenced_security_group_id"
    }
  }

  refuse {
    argument    = "security_groups"
    unless_like = "^([0-9]+/)?sg-"
    reads       = "name"
    why         = "a source is a group's name, which aws_security_group_rule does not take"
    by_hand     = "write its ID"
  }
}
