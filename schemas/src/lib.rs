//! The APIs of Argo CD, Cluster API, Karmada and OLM as Rust types. `cargo xtask gen-crds` turns them into `schemas/crds/`.
//!
//! Field names, types and constraints are those of the published CRDs. The descriptions are this project's own.

pub mod argo_cd;
pub mod cluster_api;
pub mod karmada;
pub mod olm;
