resource "acme_service" "deployed" {
  release = "api:1"

  controller {
    kind = "DEPLOYER"
  }
}

resource "acme_service" "rolling" {
  release = "api:1"

  controller {
    kind = "ROLLING"
  }
}
