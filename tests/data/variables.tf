# The variables that grammar.txt uses.

variable "text" {
  type    = string
  default = 7
}

variable "no_text" {
  type    = string
  default = null
}

variable "secret" {
  default   = "a"
  sensitive = true
}

variable "size" {
  type    = number
  default = "3"
}

variable "no_size" {
  type    = number
  default = null
}

variable "flag" {
  type    = bool
  default = "1"
}

variable "names" {
  type    = list(string)
  default = ["b", 1]
}

variable "no_names" {
  type    = list(string)
  default = null
}

variable "ports" {
  type    = set(string)
  default = [443, 80, "80"]
}

variable "pair" {
  type    = tuple([string, number])
  default = [1, "2"]
}

variable "mixed" {
  type    = list(any)
  default = [1, "a"]
}

variable "tags" {
  type    = map(string)
  default = { a = 1, b = true }
}

variable "no_tags" {
  type    = map(string)
  default = null
}

variable "anything" {
  type    = map(any)
  default = { a = [1], b = ["x", "y"] }
}

variable "record" {
  type    = object({ name = string, size = optional(number, 2), a = optional(list(string)) })
  default = { name = 1, dropped = true }
}

variable "records" {
  type    = list(object({ a = optional(string, "d") }))
  default = [{}, { a = 1 }]
}
