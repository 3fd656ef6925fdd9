findings = ["drift aws_rds_cluster.listed", "drift aws_rds_cluster.sliced"]
