version = 1

rule {
  resource = "acme_box"
  block    = "settings.disk"
  cause    = "the grower changes the size"

  when {
    argument = "size"
  }

  when {
    referred_by = "acme_grower.target.box"
  }

  ignore {
    argument = "size"
    comment  = "The grower owns the size."
  }
}
