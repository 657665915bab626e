use std::ffi::OsString;

use anyhow::Result;
use clap::Parser;
use xtask::bench::{self, Benchmark};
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
    /// Build for release and measure speed, size and memory.
    Bench {
        /// Which benchmarks to run; all of them if none is named.
        names: Vec<Benchmark>,
        /// How often to repeat each measurement.
        #[arg(long, default_value_t = 3, value_parser = clap::value_parser!(u16).range(1..))]
        runs: u16,
    },
    /// Build, and make dist/understudy.zip in the Asset Library's layout.
    Package {
        /// Cross-build for every platform, on x86-64 Linux, and put each one's `understudy` command in dist/ too.
        #[arg(long)]
        all: bool,
    },
    /// Run what `package --all` left in dist/: this machine's part, and on Linux others under Wine and QEMU.
    TestRelease,
    /// Run the parsers under a coverage-guided fuzzer.
    Fuzz {
        /// Which targets to run; all of them if none is named.
        names: Vec<String>,
        /// How long to run each.
        #[arg(long, default_value_t = 10)]
        minutes: u32,
    },
    /// Make thousands of random calls on the runtime classes, in the engine, for each of many seeds.
    Monkey {
        #[arg(long, default_value_t = 100)]
        seeds: u32,
        /// The seed to start at.
        #[arg(long, default_value_t = 0)]
        first: u32,
    },
    /// Pass the fixtures through Blender, gltfpack, assimp and Godot under each setting, and check what comes back.
    Sweep,
    /// Generate the C# wrappers again, from the extension's classes.
    Csharp,
    /// Build a headless .NET Godot, in which the tests then run C#. It takes half an hour, as root on x86-64 Debian.
    GodotDotnet,
    /// Run a command for a benchmark, and print what it cost.
    #[command(hide = true)]
    Measure { program: OsString, arguments: Vec<OsString> },
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::Build { editor_only: true } => tasks::build(Libraries::EditorOnly),
        Task::Build { editor_only: false } => tasks::build(Libraries::EditorAndGame),
        Task::Demo { picture } => tasks::demo(picture),
        Task::Test => tasks::test(),
        Task::Package { all: false } => tasks::package(),
        Task::Package { all: true } => tasks::package_all(),
        Task::TestRelease => tasks::test_release(),
        Task::Fuzz { names, minutes } => tasks::fuzz(&names, minutes),
        Task::Monkey { seeds, first } => {
            tasks::build(Libraries::EditorOnly)?;
            tasks::monkey(first..first + seeds).map(|()| println!("{seeds} seeds passed"))
        }
        Task::Sweep => tasks::sweep(),
        Task::Csharp => xtask::csharp::update(),
        Task::GodotDotnet => xtask::engine::dotnet::build(),
        Task::Bench { names, runs } => bench::run(&names, runs.into()),
        Task::Measure { program, arguments } => bench::print_cost(&program, &arguments),
    }
}
