//! The fixtures through every exporter and setting. The checks are tests, of which `cargo xtask test` runs a few.

use anyhow::Result;

use crate::process::{self, cargo};

pub fn sweep() -> Result<()> {
    let tests = "test -p understudy-formats --test exporters -- --include-ignored --nocapture --test-threads 1";
    process::run(&mut cargo(tests))
}
