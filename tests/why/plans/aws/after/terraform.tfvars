hosts = {
  git  = { address = "2001:db8::a" }
  wiki = { address = "2001:db8::b", ttl = 60 }
}
