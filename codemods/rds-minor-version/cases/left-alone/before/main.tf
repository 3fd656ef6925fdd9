resource "aws_db_instance" "major" {
  instance_class = "db.t3.micro"
  engine         = "postgres"
  engine_version = "16"
}

resource "aws_db_instance" "series" {
  instance_class = "db.t3.micro"
  engine         = "mysql"
  engine_version = "8.0"
}

resource "aws_db_instance" "held" {
  instance_class             = "db.t3.micro"
  engine                     = "mysql"
  engine_version             = "8.0.30"
  auto_minor_version_upgrade = false
}
