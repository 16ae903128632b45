//! The Application of Argo CD 1.1. It shares with today's only the few shapes that have not changed since.

pub mod application;
pub mod operation;
pub mod source;
pub mod status;

pub use self::application::Application;
