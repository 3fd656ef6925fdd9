version = 1

rule {
  module = "acme/box/cloud"
  cause  = "a pool's ID comes back as `pool`"

  when {
    argument    = ["zone", "rack"]
    starts_with = "pool-"
  }

  rename { to = "pool" }
}
