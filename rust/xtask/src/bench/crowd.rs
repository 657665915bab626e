//! A frame of 200 characters, with `Locomotion` and with `AnimationTree`s.

use anyhow::Result;

use super::print_heading;
use super::runtime::{MILLISECONDS, logged_seconds};
use super::timings::Timings;
use crate::Project;

const KINDS: [(&str, &str); 6] = [
    ("nothing", "Nothing"),
    ("tree", "An `AnimationTree` with one blend space"),
    ("synced", "The same, with its clips kept in step"),
    ("locomotion", "`Locomotion`"),
    ("feet", "`Locomotion` and `FootPlacement`, on a flat floor"),
    ("slope", "The same, on ground that moves every leg"),
];

pub(super) fn run(runs: usize) -> Result<()> {
    let mut project = Project::new()?;
    project.copy("fixtures/moves", "animations/moves")?;
    project.import()?;
    print_heading("200 characters", &["Animated by", "A frame"]);
    // In turns, so that a busy spell slows all.
    let mut times = KINDS.map(|_| Vec::new());
    for _ in 0..runs {
        for ((kind, _), times) in KINDS.iter().zip(&mut times) {
            times.push(logged_seconds(&project.run_benchmark("tests/runtime/crowd_benchmark.gd", &[kind])?)?);
        }
    }
    for ((_, name), times) in KINDS.iter().zip(times) {
        println!("| {name} | {} |", Timings::from_iter(times).in_unit(MILLISECONDS));
    }
    Ok(())
}
