//! The Argo CD, Karmada and OLM APIs as Rust types.
