//! The `understudy` command.

mod emote;
mod inspect;
mod options;
mod retarget;
mod target;
mod web;

use std::path::Path;
use std::process::ExitCode;

use clap::Parser;

/// Puts humanoid motion on your character's skeleton.
#[derive(Parser)]
#[command(name = "understudy", version)]
enum Command {
    Retarget(retarget::Arguments),
    Inspect(inspect::Arguments),
    #[command(subcommand)]
    Emote(emote::Command),
}

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Retarget(arguments) => retarget::run(&arguments),
        Command::Emote(command) => emote::run(&command),
        Command::Inspect(arguments) => inspect::run(&arguments),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn is_same_file(one: &Path, other: &Path) -> bool {
    one.canonicalize().is_ok_and(|one| other.canonicalize().is_ok_and(|other| one == other))
}

/// Hidden when the output is not a terminal.
fn progress_bar(length: usize) -> indicatif::ProgressBar {
    let style =
        indicatif::ProgressStyle::with_template("{bar:30} {pos}/{len} {wide_msg}").expect("the template is valid");
    indicatif::ProgressBar::new(length as u64).with_style(style)
}
