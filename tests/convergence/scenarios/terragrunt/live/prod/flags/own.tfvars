name = "from-a-var-file"
