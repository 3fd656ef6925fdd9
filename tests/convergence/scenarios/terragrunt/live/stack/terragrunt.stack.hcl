unit "web" {
  source = "../../units/web"
  path   = "web"
  values = { name = "${basename(get_terragrunt_dir())}-web" }
}
