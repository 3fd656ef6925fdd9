findings = ["drift aws_ebs_volume.data"]
