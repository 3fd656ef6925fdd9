all = true

findings = ["latent acme_box.a"]
