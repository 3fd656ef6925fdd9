version = 1

rule {
  resource = "acme_box"
  cause    = "a shared box has no reservation"

  when {
    argument = "tier"
    equals   = ["shared", -1]
  }

  unless {
    argument  = "host"
    refers_to = "acme_host"
  }

  remove {
    argument = "reservation"
  }

  set {
    argument = "priority"
    value    = "low"
  }
}
