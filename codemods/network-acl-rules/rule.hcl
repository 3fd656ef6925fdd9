version = 1

pair {
  parent    = "aws_network_acl"
  block     = "ingress"
  child     = "aws_network_acl_rule"
  nouns     = ["network ACL", "rule"]
  link      = { network_acl_id = "id" }
  set       = { egress = false }
  key       = "rule_no"
  rename    = { rule_no = "rule_number", action = "rule_action" }
  import_id = "${parent.id}:${rule_number}:${lower(protocol)}:${egress}"
  synonyms  = { all = "-1", "6" = "tcp", "17" = "udp" }
}

pair {
  parent    = "aws_network_acl"
  block     = "egress"
  child     = "aws_network_acl_rule"
  nouns     = ["network ACL", "rule"]
  link      = { network_acl_id = "id" }
  set       = { egress = true }
  key       = "rule_no"
  rename    = { rule_no = "rule_number", action = "rule_action" }
  import_id = "${parent.id}:${rule_number}:${lower(protocol)}:${egress}"
  synonyms  = { all = "-1", "6" = "tcp", "17" = "udp" }
}
