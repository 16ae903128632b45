//! Regular expressions in Go's RE2 dialect.
