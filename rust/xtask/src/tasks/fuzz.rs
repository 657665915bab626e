//! Coverage-guided fuzzing of the parsers.

use std::process::Command;

use anyhow::Result;

use crate::process::{self, cargo};
use crate::{files, paths, provision};

/// Runs the `chosen` targets, or all if there are none, one after another.
pub fn fuzz(chosen: &[String], minutes: u32) -> Result<()> {
    let (crate_folder, work) = (paths::repo().join("rust/fuzz"), paths::target_dir().join("fuzz"));
    let sources = files::below(&crate_folder.join("fuzz_targets"))?;
    let all: Vec<String> = sources.iter().filter_map(|file| Some(file.file_stem()?.to_str()?.into())).collect();
    let cargo_fuzz = provision::cargo_fuzz()?;
    process::run(cargo("run --quiet -p understudy-fuzz --example samples").arg(work.join("corpus")))?;

    for target in if chosen.is_empty() { &all } else { chosen } {
        let mut run = Command::new(&cargo_fuzz);
        // A sanitizer needs nightly Rust, and these parsers have no unsafe code.
        run.args(["run", "--sanitizer=none", "--features=libfuzzer", "--fuzz-dir"]).arg(&crate_folder);
        run.arg("--target-dir").arg(&work).arg(target).arg(work.join("corpus").join(target));
        run.args(["--", "-timeout=10", "-rss_limit_mb=2048", "-print_final_stats=1"]);
        process::run(run.arg(format!("-max_total_time={}", 60 * minutes)).current_dir(paths::repo()))?;
    }
    Ok(())
}
