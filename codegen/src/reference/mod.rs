//! An API reference in Markdown.
