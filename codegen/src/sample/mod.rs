//! Values that a schema accepts.
