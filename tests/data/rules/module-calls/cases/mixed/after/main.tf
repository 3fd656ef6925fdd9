module "by_zone" {
  source = "acme/box/cloud"
  pool   = "pool-1"
}

module "by_rack" {
  source = "acme/box/cloud"
  pool   = "pool-2"
}

module "other_source" {
  source = "acme/lid/cloud"
  zone   = "pool-1"
}
