//! A diff as people and programs read it.
//!
//! `fact` joins and orders the changes. `entry`, `overview` and `yours` put them in sentences, with users' text in
//! backticks, and each format for people lays those out.

mod content;
mod entry;
mod fact;
mod findings;
mod naming;
mod overview;
mod witness;
mod wrap;
mod yours;

mod annotations;
mod changelog;
mod dyff;
mod html;
mod json;
mod markdown;
mod text;

pub use annotations::{github, sarif};
pub use changelog::changelog;
pub use content::Length;
pub use dyff::dyff;
pub use findings::Findings;
pub use html::html;
pub use json::json;
pub use markdown::markdown;
pub use text::{Paint, Tone, plain, text};
pub use wrap::wrap;
