findings = ["drift acme_fast_disk.dated"]
