locals {
  name = basename(get_terragrunt_dir())
  unit = basename(get_original_terragrunt_dir())
}
