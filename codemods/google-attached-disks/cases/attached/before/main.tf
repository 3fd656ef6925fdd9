resource "google_compute_instance" "build" {
  name         = "build"
  machine_type = "e2-small"

  boot_disk {
    source = "boot"
  }

  network_interface {
    network = "default"
  }
}

resource "google_compute_attached_disk" "build" {
  instance = google_compute_instance.build.id
  disk     = "cache"
}
