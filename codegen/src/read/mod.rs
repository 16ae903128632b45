//! Manifests from files, folders, pipes, git and clusters.
