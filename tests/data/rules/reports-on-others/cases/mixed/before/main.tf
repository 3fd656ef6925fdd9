resource "acme_box" "clashing" {
  colour = "red"
}

resource "acme_lid" "clashing" {
  box    = acme_box.clashing.id
  colour = "blue"
}

resource "acme_box" "matching" {
  colour = "red"
  sealed = true
}

resource "acme_lid" "matching" {
  box    = acme_box.matching.id
  colour = "red"
}

resource "acme_lid" "spare" {
  box    = acme_box.other.id
  colour = "green"
  spare  = true
}

resource "acme_box" "other" {
  colour = "red"
}
