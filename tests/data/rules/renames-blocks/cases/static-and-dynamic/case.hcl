findings = ["drift acme_box.a"]
