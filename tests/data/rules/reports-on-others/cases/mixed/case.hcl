findings = ["manual acme_box.clashing", "latent acme_lid.matching"]
reasons  = ["give both one colour"]
