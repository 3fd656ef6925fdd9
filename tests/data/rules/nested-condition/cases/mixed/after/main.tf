resource "acme_service" "deployed" {
  release = "api:1"

  controller {
    kind = "DEPLOYER"
  }

  lifecycle {
    # The deployer owns the release.
    ignore_changes = [release]
  }
}

resource "acme_service" "rolling" {
  release = "api:1"

  controller {
    kind = "ROLLING"
  }
}
