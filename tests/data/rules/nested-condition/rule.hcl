version = 1

rule {
  resource = "acme_service"
  cause    = "the deployer owns the release"

  when {
    argument = "controller.kind"
    equals   = "DEPLOYER"
  }

  ignore {
    argument = "release"
    comment  = "The deployer owns the release."
  }
}
