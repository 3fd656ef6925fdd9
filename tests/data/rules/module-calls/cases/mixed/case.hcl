findings = ["drift module.by_zone", "drift module.by_rack"]
