resource "google_project_iam_binding" "audit" {
  project = "shop"
  role    = "roles/viewer"
  members = ["user:a@example.com"]
}

resource "google_project_iam_binding" "flows" {
  project = "shop"
  role    = "roles/viewer"
  members = ["user:b@example.com"]
}

resource "google_project_iam_binding" "editors" {
  project = "shop"
  role    = "roles/editor"
  members = ["user:a@example.com"]
}

resource "google_project_iam_member" "editor" {
  project = "shop"
  role    = "roles/editor"
  member  = "user:b@example.com"
}

resource "google_storage_bucket_iam_policy" "files" {
  bucket      = "files"
  policy_data = "{}"
}

resource "google_storage_bucket_iam_member" "files" {
  bucket = "files"
  role   = "roles/storage.admin"
  member = "user:a@example.com"
}
