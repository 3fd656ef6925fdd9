hosts = {
  git  = { address = "2001:DB8:0:0::A" }
  wiki = { address = "2001:db8::b", ttl = 60 }
}
