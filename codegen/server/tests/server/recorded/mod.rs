//! The server's recorded answers, and how another answer is compared with them. The conformance suites use this too.

pub mod cel;
pub mod writes;
