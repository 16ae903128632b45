//! `crdsmith` as a project uses it.

mod conversion;
mod derive;
mod tasks;
