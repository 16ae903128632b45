//! A diff as people and programs read it.
//!
//! [`Report`] holds the sentences, with users' text in backticks, and each format for people lays them out.
//! The plain text needs only the engine; the rest belongs to the commands.

#![cfg_attr(not(feature = "tasks"), allow(dead_code, reason = "the plain text uses only a part of the content"))]

mod content;
mod headline;
pub(crate) mod inert;
mod text;
mod witness;
mod wrap;

#[cfg(feature = "tasks")]
mod annotations;
#[cfg(feature = "tasks")]
mod dyff;
#[cfg(feature = "tasks")]
mod html;
#[cfg(feature = "tasks")]
mod json;
#[cfg(feature = "tasks")]
mod markdown;
#[cfg(feature = "tasks")]
mod review;

#[cfg(feature = "tasks")]
pub(crate) use {
    annotations::{github, sarif},
    content::Length,
    dyff::dyff,
    html::html,
    json::json,
    markdown::markdown,
    review::Review,
    text::{Tone, text},
    wrap::wrap,
};
