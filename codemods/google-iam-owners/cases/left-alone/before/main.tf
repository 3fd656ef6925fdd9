resource "google_project_iam_binding" "viewers" {
  project = "shop"
  role    = "roles/viewer"
  members = ["user:a@example.com"]
}

resource "google_project_iam_member" "listed" {
  project = "shop"
  role    = "roles/viewer"
  member  = "user:a@example.com"
}

resource "google_project_iam_member" "one" {
  project = "shop"
  role    = "roles/editor"
  member  = "user:a@example.com"
}

resource "google_project_iam_member" "two" {
  project = "shop"
  role    = "roles/editor"
  member  = "user:b@example.com"
}
