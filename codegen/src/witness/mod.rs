//! A resource that shows a break.
