findings = ["drift aws_ecs_service.scheduled"]
