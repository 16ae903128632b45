//! Patterns as sets of strings.
