//! `crdsmith` as a project uses it.

mod derive;
mod tasks;
