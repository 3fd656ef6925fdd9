findings = ["drift acme_service.deployed"]
