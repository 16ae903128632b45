//! The commands of an xtask.
