version = 1

rule {
  resource = "acme_box"
  cause    = "the box and its lid disagree"

  when { argument = "colour" }

  when {
    referred_by = "acme_lid.box"

    when {
      argument     = "colour"
      differs_from = "colour"
    }

    unless {
      argument = "spare"
      equals   = true
    }
  }

  report { advice = "give both one colour" }
}

rule {
  resource = "acme_lid"
  cause    = "a sealed box may drop its lid"
  latent   = true

  when {
    argument  = "box"
    refers_to = "acme_box"

    when { argument = "sealed" }
  }

  report { advice = "unseal the box" }
}
