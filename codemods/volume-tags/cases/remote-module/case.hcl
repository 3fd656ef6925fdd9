findings = ["manual module.web"]
