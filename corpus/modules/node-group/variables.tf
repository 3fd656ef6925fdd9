variable "cluster" {
  type = string
}

variable "name" {
  type = string
}

variable "ami" {
  type = string
}

variable "max_size" {
  type    = number
  default = 2
}
