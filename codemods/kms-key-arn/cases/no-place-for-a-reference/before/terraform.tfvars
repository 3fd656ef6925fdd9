key = "alias/files"
