findings = ["drift google_compute_instance.build"]
