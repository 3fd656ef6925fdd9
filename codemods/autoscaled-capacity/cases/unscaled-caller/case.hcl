findings = ["manual aws_ecs_service.this"]
