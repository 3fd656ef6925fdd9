findings = ["latent aws_route_table.switched_off"]
