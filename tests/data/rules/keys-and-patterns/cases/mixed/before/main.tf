resource "acme_fast_disk" "dated" {
  labels = { "scan/date" = "2020-01-01", team = "shop" }
}

resource "acme_fast_disk" "never" {
  labels = { "scan/date" = "never" }
}

resource "acme_box" "other_type" {
  labels = { "scan/date" = "2020-01-01" }
}
