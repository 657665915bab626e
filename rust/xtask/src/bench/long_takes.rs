//! How time and memory grow with the length of a take.

use anyhow::Result;
use understudy_fixtures::{Motion, Rig};

use super::command_line::retarget;
use super::cost::Cost;
use super::{megabytes, print_heading};
use crate::files;

const FRAME_RATE: u32 = 60;

pub(super) fn run(runs: usize) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let (take, pack) = (scratch.path().join("Take.fbx"), scratch.path().join("pack.glb"));
    print_heading(&format!("One generated walk at {FRAME_RATE} fps"), &["Take", "Time", "Peak memory"]);
    for minutes in [1.0, 10.0] {
        files::write(&take, Rig::mixamo().clip(Motion::LongWalk { seconds: 60.0 * minutes }, FRAME_RATE))?;
        let Cost { time, peak_memory } = Cost::of(&retarget(&take, &pack), runs)?;
        println!("| {minutes} min | {time} | {} |", megabytes(peak_memory));
    }
    Ok(())
}
