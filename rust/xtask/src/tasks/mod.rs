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
mod test_release;

pub use build::{Libraries, build};
pub use demo::demo;
pub use fuzz::fuzz;
pub use monkey::monkey;
pub use package::{package, package_all, write_package};
pub use sweep::sweep;
pub use test::test;
pub use test_release::test_release;
