findings = ["drift aws_ec2_tag.role"]
