include "root" {
  path = find_in_parent_folders("root.hcl")
}

include "common" {
  path   = "${get_repo_root()}/live/_envcommon/web.hcl"
  expose = true
}

terraform {
  source = include.common.locals.source
}
