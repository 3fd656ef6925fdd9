version = 1

rule {
  resource = "acme_*_disk"
  cause    = "the scanner rewrites this label"

  when {
    argument = "labels"
    key      = "scan/date"
    matches  = "^[0-9]{4}-"
  }

  ignore { comment = "The scanner owns this label." }
}
