all = true
reasons = [
  "aws_ssm_parameter.team.value, which is sensitive",
  "holds a comma",
  "main.tf:53 reads `tag`",
  "reads `tag`",
  "reads `tag`",
  "names.tftest.hcl:3 reads `tag`",
  "depends on data.aws_default_tags.here.tags",
]
