findings = [
  "drift acme_box.new",
  "latent acme_box.existing",
  "drift acme_box.one_line",
  "drift acme_box.last",
]
