findings = ["manual acme_box.a"]
