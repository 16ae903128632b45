//! CRDs to Rust types.
