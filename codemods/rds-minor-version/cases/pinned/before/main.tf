resource "aws_db_instance" "orders" {
  instance_class = "db.t3.micro"
  engine         = "postgres"
  engine_version = "16.3"
}

resource "aws_db_instance" "shop" {
  instance_class = "db.t3.micro"
  engine         = "mysql"
  engine_version = "8.0.30"
}
