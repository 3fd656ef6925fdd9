version = 1

rule {
  resource = "acme_box"
  cause    = "`nic` is read back as `interface`"

  when {
    argument = "nic"
  }

  rename {
    argument = "nic"
    to       = "interface"
  }
}
