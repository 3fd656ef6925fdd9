variable "release" {
  default = "$Latest"
}

provider "aws" {}

resource "aws_launch_template" "node" {}

resource "aws_eks_node_group" "written" {
  cluster_name  = "main"
  node_role_arn = "arn:aws:iam::111122223333:role/node"
  subnet_ids    = ["subnet-1"]

  scaling_config {
    min_size     = 1
    max_size     = 2
    desired_size = 1
  }

  launch_template {
    id      = aws_launch_template.node.id
    version = "$Default"
  }
}

resource "aws_eks_node_group" "passed" {
  cluster_name  = "main"
  node_role_arn = "arn:aws:iam::111122223333:role/node"
  subnet_ids    = ["subnet-1"]

  scaling_config {
    min_size     = 1
    max_size     = 2
    desired_size = 1
  }

  launch_template {
    id      = aws_launch_template.node.id
    version = var.release
  }
}

resource "aws_eks_node_group" "foreign" {
  cluster_name  = "main"
  node_role_arn = "arn:aws:iam::111122223333:role/node"
  subnet_ids    = ["subnet-1"]

  scaling_config {
    min_size     = 1
    max_size     = 2
    desired_size = 1
  }

  launch_template {
    id      = "lt-0123"
    version = "$Latest"
  }
}
