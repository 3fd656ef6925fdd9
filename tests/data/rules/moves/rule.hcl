version = 1

rule {
  resource = "acme_box"
  cause    = "disk settings are read back in the `disk` block"

  when {
    argument = "disk_size"
  }

  move {
    argument = "disk_size"
    into     = "disk"
    to       = "size"
  }

  move {
    argument = "encrypted"
    into     = "disk"
  }

  ignore {
    argument = "etag"
    comment  = "The server sets etag."
  }
}
