findings = [
  "drift acme_box.attribute",
  "drift acme_box.blocks",
  "drift acme_box.last",
]
