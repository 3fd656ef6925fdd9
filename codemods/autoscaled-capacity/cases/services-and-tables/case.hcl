findings = [
  "drift aws_ecs_service.api",
  "drift aws_ecs_service.worker",
  "drift aws_dynamodb_table.events",
]
