//! Finds each outside tool, installs it where that is possible, and otherwise says what to install.

mod cargo_fuzz;
mod debian;
mod display;
mod exporters;
mod gdlint;
mod godot;
mod npm;

pub use cargo_fuzz::cargo_fuzz;
pub use debian::program;
pub use display::{Display, has_display};
pub use exporters::{assimp, blender};
pub use gdlint::gdlint;
pub use godot::{godot, release_template};
pub use npm::node_modules;
