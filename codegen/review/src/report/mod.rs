//! A diff as people and programs read it.
//!
//! [`Report`] holds the sentences, with users' text in backticks, and each format for people lays them out.

mod content;
mod headline;
mod text;
mod witness;
mod wrap;

mod annotations;
mod dyff;
mod findings;
mod html;
mod json;
mod markdown;

pub use annotations::{github, sarif};
pub use content::Length;
pub use dyff::dyff;
pub use findings::Findings;
pub use html::html;
pub use json::json;
pub use markdown::markdown;
pub use text::{Paint, Tone, plain, text};
pub use wrap::wrap;
