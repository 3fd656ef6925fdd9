findings = [
  "manual google_project_iam_binding.flows",
  "manual google_project_iam_member.editor",
  "manual google_storage_bucket_iam_member.files",
]

reasons = [
  "google_project_iam_binding revokes the role from everyone that it does not list",
  "google_project_iam_binding revokes the role from everyone that it does not list",
  "google_storage_bucket_iam_policy revokes every grant that it does not list",
]
