//! Builds for every platform from Linux, and inspects what comes out.

mod android;
mod cross;
mod inspect;
mod macos;
mod platform;
mod toolchain;
mod web;
mod windows;

pub(crate) use cross::build;
pub use platform::{Flavour, Platform};
