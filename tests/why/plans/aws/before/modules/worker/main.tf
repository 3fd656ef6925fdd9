variable "name" {}

variable "tries" {
  type    = string
  default = "4"
}

resource "aws_sqs_queue" "failed" {
  name = "${var.name}-failed"
}

resource "aws_sqs_queue" "work" {
  name           = var.name
  redrive_policy = jsonencode({ deadLetterTargetArn = aws_sqs_queue.failed.arn, maxReceiveCount = var.tries })
}
