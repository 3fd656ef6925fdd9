resource "google_compute_instance" "alone" {
  name         = "alone"
  machine_type = "e2-small"

  boot_disk {
    source = "boot"
  }

  network_interface {
    network = "default"
  }
}

resource "google_compute_instance" "settled" {
  name         = "settled"
  machine_type = "e2-small"

  boot_disk {
    source = "boot"
  }

  network_interface {
    network = "default"
  }

  lifecycle {
    ignore_changes = [attached_disk]
  }
}

resource "google_compute_attached_disk" "settled" {
  instance = google_compute_instance.settled.id
  disk     = "cache"
}
