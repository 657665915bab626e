//! What `cargo xtask` can do.

mod build;
mod demo;
mod gdscript;
mod test;

pub use build::{Libraries, build};
pub use demo::demo;
pub use test::test;
