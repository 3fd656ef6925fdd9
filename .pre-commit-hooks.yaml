- id: tfsettle
  name: tfsettle
  description: Fail if the staged Terraform would show the same change in every plan
  entry: tfsettle --check
  language: rust
  files: (^|/)[^./][^/]*\.(tf|tofu)$
  require_serial: true

- id: tfsettle-write
  name: tfsettle --write
  description: Rewrite the staged Terraform, and print the import commands to run next
  entry: tfsettle --write
  language: rust
  files: (^|/)[^./][^/]*\.(tf|tofu)$
  require_serial: true
