all = true

findings = []
