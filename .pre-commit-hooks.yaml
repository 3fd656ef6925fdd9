- id: tfsettle
  name: tfsettle
  description: Fail if the staged Terraform would show the same change in every plan
  entry: scripts/hook --check
  language: script
  files: (^|/)[^./][^/]*\.(tf|tofu)$
  require_serial: true

- id: tfsettle-new
  name: tfsettle --new-since
  description: Fail only for drift that this commit brings in, in any module
  entry: scripts/hook --check
  args: [--new-since=HEAD]
  language: script
  files: \.(tf|tofu|tfvars|hcl)(\.json)?$
  pass_filenames: false

- id: tfsettle-write
  name: tfsettle --write
  description: Rewrite the staged Terraform, and print the import commands to run next
  entry: scripts/hook --write
  language: script
  files: (^|/)[^./][^/]*\.(tf|tofu)$
  require_serial: true
