version = 1

rule {
  resource = "aws_s3_bucket"
  cause    = "`versioning` disagrees with the bucket's aws_s3_bucket_versioning, so each apply undoes the one before"

  when {
    argument = "versioning.enabled"
    equals   = false
  }

  when {
    referred_by = "aws_s3_bucket_versioning.bucket"

    when {
      argument = "versioning_configuration.status"
      equals   = "Enabled"
    }
  }

  report { advice = "choose which of the two is right, put that in the resource, and remove `versioning`" }
}

rule {
  resource = "aws_s3_bucket"
  cause    = "`versioning` disagrees with the bucket's aws_s3_bucket_versioning, so each apply undoes the one before"

  when {
    argument = "versioning.enabled"
    equals   = true
  }

  when {
    referred_by = "aws_s3_bucket_versioning.bucket"

    when {
      argument = "versioning_configuration.status"
      equals   = "Suspended"
    }
  }

  report { advice = "choose which of the two is right, put that in the resource, and remove `versioning`" }
}

rule {
  resource = "aws_s3_bucket"
  cause    = "`acl` disagrees with the bucket's aws_s3_bucket_acl, so each apply undoes the one before"

  when {
    argument = "acl"
  }

  when {
    referred_by = "aws_s3_bucket_acl.bucket"

    when {
      argument     = "acl"
      differs_from = "acl"
    }
  }

  report { advice = "choose which of the two is right, put that in the resource, and remove `acl`" }
}

rule {
  resource = "aws_s3_bucket"
  cause    = "`acceleration_status` disagrees with the bucket's aws_s3_bucket_accelerate_configuration, so each apply undoes the one before"

  when {
    argument = "acceleration_status"
  }

  when {
    referred_by = "aws_s3_bucket_accelerate_configuration.bucket"

    when {
      argument     = "status"
      differs_from = "acceleration_status"
    }
  }

  report { advice = "choose which of the two is right, put that in the resource, and remove `acceleration_status`" }
}

rule {
  resource = "aws_s3_bucket"
  cause    = "`request_payer` disagrees with the bucket's aws_s3_bucket_request_payment_configuration, so each apply undoes the one before"

  when {
    argument = "request_payer"
  }

  when {
    referred_by = "aws_s3_bucket_request_payment_configuration.bucket"

    when {
      argument     = "payer"
      differs_from = "request_payer"
    }
  }

  report { advice = "choose which of the two is right, put that in the resource, and remove `request_payer`" }
}

rule {
  resource = "aws_s3_bucket"
  cause    = "`logging` disagrees with the bucket's aws_s3_bucket_logging, so each apply undoes the one before"

  when {
    argument = "logging.target_prefix"
  }

  when {
    referred_by = "aws_s3_bucket_logging.bucket"

    when {
      argument     = "target_prefix"
      differs_from = "logging.target_prefix"
    }
  }

  report { advice = "choose which of the two is right, put that in the resource, and remove `logging`" }
}

rule {
  resource = "aws_s3_bucket"
  cause    = "`logging` disagrees with the bucket's aws_s3_bucket_logging, so each apply undoes the one before"

  when {
    argument = "logging.target_bucket"
  }

  when {
    referred_by = "aws_s3_bucket_logging.bucket"

    when {
      argument     = "target_bucket"
      differs_from = "logging.target_bucket"
    }
  }

  report { advice = "choose which of the two is right, put that in the resource, and remove `logging`" }
}

rule {
  resource = "aws_s3_bucket"
  cause    = "`server_side_encryption_configuration` disagrees with the bucket's aws_s3_bucket_server_side_encryption_configuration, so each apply undoes the one before"

  when {
    argument = "server_side_encryption_configuration.rule.apply_server_side_encryption_by_default.sse_algorithm"
  }

  when {
    referred_by = "aws_s3_bucket_server_side_encryption_configuration.bucket"

    when {
      argument     = "rule.apply_server_side_encryption_by_default.sse_algorithm"
      differs_from = "server_side_encryption_configuration.rule.apply_server_side_encryption_by_default.sse_algorithm"
    }
  }

  report { advice = "choose which of the two is right, put that in the resource, and remove `server_side_encryption_configuration`" }
}

rule {
  resource = "aws_s3_bucket"
  cause    = "`website` disagrees with the bucket's aws_s3_bucket_website_configuration, so each apply undoes the one before"

  when {
    argument = "website.index_document"
  }

  when {
    referred_by = "aws_s3_bucket_website_configuration.bucket"

    when {
      argument     = "index_document.suffix"
      differs_from = "website.index_document"
    }
  }

  report { advice = "choose which of the two is right, put that in the resource, and remove `website`" }
}

rule {
  resource = "aws_s3_bucket"
  cause    = "`lifecycle_rule` disagrees with the bucket's aws_s3_bucket_lifecycle_configuration, so each apply undoes the one before"

  when {
    argument = "lifecycle_rule.id"
  }

  when {
    referred_by = "aws_s3_bucket_lifecycle_configuration.bucket"

    when {
      argument     = "rule.id"
      differs_from = "lifecycle_rule.id"
    }
  }

  report { advice = "choose which of the two is right, put that in the resource, and remove `lifecycle_rule`" }
}
