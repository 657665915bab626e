//! Drives Godot and judges what it prints. The GDScript half is in `tests/harness`.

pub mod dotnet;
mod export;
mod launch;
mod log;
mod project;

pub use export::Game;
pub(crate) use launch::{TIME_LIMIT, godot_in, run};
pub(crate) use log::Expectations;
pub use log::Log;
pub use project::Project;
pub(crate) use project::install_addon;
