use anyhow::Result;
use clap::Parser;
use xtask::tasks::{self, Libraries};

/// Builds, shows and tests Understudy, fetching the tools that it needs.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Build the add-on's libraries and the `understudy` command, for release.
    Build {
        /// Skip the library that exported games ship.
        #[arg(long)]
        editor_only: bool,
    },
    /// Build, import the demo's clips and show them playing.
    Demo {
        /// Render a picture instead, as happens when there is no display.
        #[arg(long)]
        picture: bool,
    },
    /// Run the format check, the lints, the Rust tests and the tests inside Godot.
    Test,
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::Build { editor_only: true } => tasks::build(Libraries::EditorOnly),
        Task::Build { editor_only: false } => tasks::build(Libraries::EditorAndGame),
        Task::Demo { picture } => tasks::demo(picture),
        Task::Test => tasks::test(),
    }
}
