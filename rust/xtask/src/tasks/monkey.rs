//! Random calls on the runtime classes, inside the engine.

use std::ops::Range;

use anyhow::{Result, ensure};

use crate::Project;

/// Each seed has a process of its own, so that a crash names its seed. The add-on must be built.
pub fn monkey(seeds: Range<u32>) -> Result<()> {
    let mut project = Project::new()?;
    project.import()?;
    let mut failures = Vec::new();
    for seed in seeds {
        project.set_setting("monkey/seed", seed)?;
        failures.extend(
            project.run_tests("tests/runtime/monkey_test.gd").err().map(|error| format!("seed {seed}: {error}")),
        );
    }
    ensure!(failures.is_empty(), "{}", failures.join("\n"));
    Ok(())
}
