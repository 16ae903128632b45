//! Real resources through two releases.
