findings = ["drift acme_box.a", "drift acme_box.only_dynamic"]
