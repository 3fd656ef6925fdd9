findings = ["drift acme_box.one", "manual acme_box.several"]
