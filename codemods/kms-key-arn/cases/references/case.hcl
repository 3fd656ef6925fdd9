findings = [
  "drift aws_ebs_volume.alias",
  "drift aws_efs_file_system.joined",
  "drift aws_instance.web",
  "drift aws_instance.web",
]
