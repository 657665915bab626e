//! Finds each outside tool, installs it where that is possible, and otherwise says what to install.

mod cargo_fuzz;
mod conda;
mod debian;
mod display;
mod emulators;
mod exporters;
mod godot;
mod npm;
mod official_godot;
mod python;

pub use cargo_fuzz::cargo_fuzz;
pub(crate) use conda::conda_prefix;
pub use debian::{chromium, program};
pub use display::{Display, has_display};
pub(crate) use emulators::{Wine, qemu_arm64};
pub use exporters::{assimp, blender};
pub use godot::{godot, release_template};
pub use npm::node_modules;
pub(crate) use python::{cargo_zigbuild, zig_folder};
pub use python::{gdlint, mediapipe};
