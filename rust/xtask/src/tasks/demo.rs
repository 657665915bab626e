//! The demo: the mannequin in a playground, and playing every fixture clip.

use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use super::build::build_for_demo;
use crate::engine::{self, Expectations, TIME_LIMIT};
use crate::provision::{self, Display};
use crate::{files, paths, process};

const SHOWCASE: &str = "res://addons/understudy/stage/showcase.tscn";

/// Opens the demo, or renders a picture of its clips if asked to or if there is no display.
pub fn demo(as_picture: bool) -> Result<()> {
    let project = paths::repo().join("godot-demo");
    let mut import = engine::godot_in(&project)?;
    engine::install_addon(&project)?;
    build_for_demo(&project)?;

    eprintln!("Importing the clips");
    files::copy(&paths::repo().join("fixtures/clips"), &project.join("animations"))?;
    files::copy(&paths::repo().join("fixtures/moves"), &project.join("animations/moves"))?;
    engine::run(import.args(["--headless", "--import"]), TIME_LIMIT, &Expectations::default())?;

    let mut game = engine::godot_in(&project)?;
    if provision::has_display() && !as_picture {
        return process::run(&mut game);
    }
    let picture = paths::target_dir().join("demo.png");
    render(game, &picture)?;
    println!("A picture of the clips playing is at {}", picture.display());
    Ok(())
}

fn render(mut game: Command, picture: &Path) -> Result<()> {
    let display = Display::open()?;
    display.attach(&mut game);
    // A fixed step gives the same picture however slowly the machine draws.
    game.args([SHOWCASE, "--audio-driver", "Dummy", "--fixed-fps", "10", "--", "--picture"]).arg(picture);
    engine::run(&mut game, TIME_LIMIT, &Expectations::default())?;
    ensure!(picture.exists(), "the demo did not write {}", picture.display());
    Ok(())
}
