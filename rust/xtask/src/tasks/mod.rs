//! What `cargo xtask` can do.

mod build;
mod demo;
mod fuzz;
mod gdscript;
mod monkey;
mod notices;
mod package;
mod sweep;
mod test;

pub use build::{Libraries, build};
pub use demo::demo;
pub use fuzz::fuzz;
pub use monkey::monkey;
pub use package::{package, write_package};
pub use sweep::sweep;
pub use test::test;
