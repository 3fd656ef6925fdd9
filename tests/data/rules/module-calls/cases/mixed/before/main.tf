module "by_zone" {
  source = "acme/box/cloud"
  zone   = "pool-1"
}

module "by_rack" {
  source = "acme/box/cloud"
  rack   = "pool-2"
}

module "other_source" {
  source = "acme/lid/cloud"
  zone   = "pool-1"
}
