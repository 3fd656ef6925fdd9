all     = true
reasons = ["keeps a tag at its first value", "keeps a tag at its first value"]
