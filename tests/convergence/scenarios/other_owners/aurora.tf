resource "aws_rds_cluster" "orders" {
  cluster_identifier  = "orders"
  engine              = "aurora-mysql"
  availability_zones  = ["us-east-1a", "us-east-1b"]
  master_username     = "orders"
  master_password     = "only-for-moto"
  skip_final_snapshot = true
}
