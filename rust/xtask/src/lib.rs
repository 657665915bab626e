//! The project's tasks, the tools that they fetch, and the harness for tests that run inside Godot.

pub mod bench;
pub mod csharp;
pub mod engine;
pub mod exporters;
mod files;
pub mod paths;
mod process;
pub mod provision;
pub mod release;
pub mod tasks;

pub use engine::{Game, Log, Project};
pub use paths::shared;
