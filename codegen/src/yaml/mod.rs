//! YAML as kubectl reads it and controller-gen writes it.
