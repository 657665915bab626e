//! `cargo xtask bench`. Each benchmark is a module that prints a Markdown table for `docs/benchmarks.md`.

mod body_contacts;
mod command_line;
mod cost;
mod crowd;
mod dock;
mod emotes;
mod import;
mod long_takes;
mod runtime;
mod sources;
mod timings;

use anyhow::Result;
use clap::ValueEnum;
pub use cost::print_cost;

use crate::tasks::{self, Libraries};

#[derive(Clone, Copy, ValueEnum)]
pub enum Benchmark {
    /// A batch of files in the editor, with our importer and with Godot's.
    Import,
    /// A changed option, from the click to the preview.
    Dock,
    /// The import's batch through `understudy retarget`.
    CommandLine,
    /// Time and peak memory for takes of one minute and ten.
    LongTakes,
    /// Retargeting a pack with body contacts and without.
    BodyContacts,
    /// From frames to an emote, beside CMA-ES alone, and how the time grows with the ticks.
    Emotes,
    /// How many emotes come back from synthetic captures.
    EmoteSweep,
    /// How many come back from videos of one unknown camera, in an unknown skin.
    EmoteFootage,
    /// Lookups, composites and retargeting in a running game.
    Runtime,
    /// A frame of 200 characters, with `Locomotion` and with `AnimationTree`s.
    Crowd,
}

/// Runs the `chosen` benchmarks, or all if there are none, and takes each measurement `runs` times.
pub fn run(chosen: &[Benchmark], runs: usize) -> Result<()> {
    tasks::build(Libraries::EditorOnly)?;
    let cores = std::thread::available_parallelism()?;
    println!("{cores} cores. Times are the median of {runs} runs, with the range in brackets.");
    for benchmark in if chosen.is_empty() { Benchmark::value_variants() } else { chosen } {
        match benchmark {
            Benchmark::Import => import::run(runs)?,
            Benchmark::Dock => dock::run(runs)?,
            Benchmark::CommandLine => command_line::run(runs)?,
            Benchmark::LongTakes => long_takes::run(runs)?,
            Benchmark::BodyContacts => body_contacts::run(runs)?,
            Benchmark::Emotes => emotes::speed(runs)?,
            Benchmark::EmoteSweep => emotes::sweep()?,
            Benchmark::EmoteFootage => emotes::footage()?,
            Benchmark::Runtime => runtime::run(runs)?,
            Benchmark::Crowd => crowd::run(runs)?,
        }
    }
    Ok(())
}

/// A file or folder among other people's, if those are at hand.
fn real(path: &str) -> Option<std::path::PathBuf> {
    let named = std::env::var_os("UNDERSTUDY_SHARED");
    let path = crate::paths::repo().join(named.as_deref().unwrap_or("../shared".as_ref())).join(path);
    (named.is_some() || path.exists()).then_some(path)
}

fn print_heading(title: &str, columns: &[&str]) {
    println!("\n{title}\n\n| {} |\n|{}", columns.join(" | "), "---|".repeat(columns.len()));
}

fn megabytes(bytes: u64) -> String {
    format!("{:.1} MB", bytes as f64 / 1e6)
}
