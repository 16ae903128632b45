//! Derive macros for crdsmith.
