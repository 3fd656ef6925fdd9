findings = ["manual acme_box.taken", "manual acme_box.dynamic"]
