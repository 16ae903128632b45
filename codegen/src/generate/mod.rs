//! Rust types to CRDs.
