version = 1

rule {
  resource = "aws_rds_cluster"
  cause    = "Aurora fills `availability_zones` up to three, so a shorter list replaces the cluster on every apply"

  when {
    argument   = "availability_zones"
    fewer_than = 3
  }

  # These are Multi-AZ clusters, not Aurora.
  unless {
    argument = "engine"
    equals   = ["mysql", "postgres"]
  }

  ignore {
    argument = "availability_zones"
    comment  = "Aurora fills availability_zones up to three, which would force a replacement."
  }
}
