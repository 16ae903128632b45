//! The tasks as a user's xtask runs them, and the guide.

mod destinations;
mod diff;
mod freezing;
mod generating;
mod guide;
mod repository;
