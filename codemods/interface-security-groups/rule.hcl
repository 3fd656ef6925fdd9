version = 1

# An interface that is created without groups gets the VPC's default one, so a split would add that.
pair {
  parent  = "aws_network_interface"
  list    = "security_groups"
  element = "security_group_id"
  child   = "aws_network_interface_sg_attachment"
  nouns   = ["interface", "security group"]
  link    = { network_interface_id = "id" }
  fold    = "always"
}
