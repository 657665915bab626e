//! The `understudy` command.

// These ignore a reader that has gone away, as `head` does. The standard ones panic.
#[macro_use(eprintln, print, println)]
extern crate anstream;

mod emote;
mod inspect;
mod options;
mod overwrite;
mod progress;
mod retarget;
mod target;
mod video;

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
            let hint = if overwrite::needs_force(&error) { ", or add --force" } else { "" };
            eprintln!("error: {error:#}{hint}");
            ExitCode::FAILURE
        }
    }
}
