resource "terraform_data" "always" {
  triggers_replace = timestamp()
}

resource "aws_sns_topic" "alerts" {
  tags = { LastUpdated = timestamp() }
}

resource "aws_sqs_queue" "jobs" {
  tags = { Created = timestamp() }

  lifecycle {
    ignore_changes = [tags["Created"]]
  }
}
