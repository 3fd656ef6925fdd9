all = true
