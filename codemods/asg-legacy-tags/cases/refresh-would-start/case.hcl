all     = true
reasons = ["would replace the group's instances", "from elsewhere"]
