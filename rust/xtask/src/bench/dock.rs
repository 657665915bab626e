//! How soon the Clips dock previews a changed option.

use anyhow::Result;
use understudy_fixtures::{Motion, Rig};

use super::print_heading;
use super::runtime::{MILLISECONDS, logged_seconds};
use super::timings::Timings;
use crate::Project;

pub(super) fn run(runs: usize) -> Result<()> {
    let mut project = Project::new()?;
    project.copy("tests/editor", "tests/editor")?;
    project.write("animations/moves/Walk.fbx", Rig::mixamo().clip(Motion::LongWalk { seconds: 10.0 }, 30))?;
    project.import()?;
    let measure = |_| logged_seconds(&project.run_editor_tests("tests/editor/dock_benchmark.gd")?);
    let timings: Timings = (0..runs).map(measure).collect::<Result<_>>()?;
    print_heading("In the Clips dock", &["Change", "Until the preview has the new clip"]);
    println!("| The loop of a 10 s walk at 30 fps | {} |", timings.in_unit(MILLISECONDS));
    Ok(())
}
