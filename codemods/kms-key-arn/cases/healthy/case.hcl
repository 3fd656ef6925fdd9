findings = []
