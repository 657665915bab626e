//! Runs the files of a release, as far as this machine can.

mod agreement;
mod released_command;
mod windows_paths;

use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use self::released_command::ReleasedCommand;
use crate::release::Platform;
use crate::{Project, paths};

const SUITE: &str = "tests/runtime/package_test.gd";

/// Goes on after a failure, since one platform's says nothing of another's.
pub fn test_release() -> Result<()> {
    let host = Platform::host()?;
    let emulated: &[_] = if host == Platform::LinuxX86_64 { &[Platform::Windows, Platform::LinuxArm64] } else { &[] };
    let mut failures = Vec::new();
    let mut step = |title: String, action: &dyn Fn() -> Result<()>| {
        eprintln!("\n== {title}");
        if let Err(error) = action() {
            eprintln!("failed: {error:#}");
            failures.push(title);
        }
    };

    step(format!("The add-on for {host}"), &imports_plays_and_exports);
    for &platform in [host].iter().chain(emulated) {
        let command = ReleasedCommand::unpack(platform)?;
        step(format!("The command for {platform}"), &|| agreement::check(&command));
        if platform == Platform::Windows {
            step("Paths and files on Windows".into(), &|| windows_paths::check(&command));
        }
    }
    ensure!(failures.is_empty(), "these failed: {}", failures.join("; "));
    Ok(())
}

fn imports_plays_and_exports() -> Result<()> {
    let mut project = Project::outside_the_checkout()?;
    unzip(&paths::package(), &project.path(""))?;
    project.copy("fixtures/clips/mixamo/Walk.fbx", "animations/mixamo/Walk.fbx")?;
    project.copy(SUITE, SUITE)?;
    project.fresh_clone()?;
    project.import()?;
    ensure!(project.run_tests(SUITE)?.contains("through the catalog"), "the editor's library did not load");
    ensure!(project.export()?.run_tests(SUITE)?.contains("through the catalog"), "the game's library did not load");
    eprintln!("A clip was imported, and played in the project and in its export");
    Ok(())
}

fn unzip(zip: &Path, folder: &Path) -> Result<()> {
    let file = File::open(zip).with_context(|| format!("no {}: run `cargo xtask package --all`", zip.display()))?;
    Ok(zip::ZipArchive::new(file)?.extract(folder)?)
}
