//! Which changes fail a run.
