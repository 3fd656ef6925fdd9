findings = ["manual acme_box.perhaps_hosted", "manual acme_box.some_shared"]
