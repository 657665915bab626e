//! Random calls on the runtime classes, inside the engine.

use std::ops::Range;

use anyhow::{Context, Result};

use crate::Project;

/// Each seed has a process of its own, so that a crash names its seed. The add-on must be built.
pub fn monkey(seeds: Range<u32>) -> Result<()> {
    let mut project = Project::new()?;
    project.import()?;
    for seed in seeds {
        project.set_setting("monkey/seed", seed)?;
        project.run_tests("tests/runtime/monkey_test.gd").with_context(|| format!("seed {seed}"))?;
    }
    Ok(())
}
