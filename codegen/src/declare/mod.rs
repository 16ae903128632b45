//! What the derive macros expand to.
