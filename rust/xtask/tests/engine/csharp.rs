//! The C# wrappers. Every other test shows that they do not disturb a project without .NET, since each has them.

use std::fs;
use std::process::Command;

use anyhow::Result;
use xtask::{Project, csharp, paths, provision};

use crate::manual::examples;

#[test]
fn the_wrappers_match_what_the_extension_registers() -> Result<()> {
    assert!(csharp::generated()? == csharp::generate()?, "the C# wrappers are behind: run `cargo xtask csharp`");
    Ok(())
}

#[test]
fn the_wrappers_and_the_manuals_examples_compile() -> Result<()> {
    let Some(dotnet) = provision::dotnet()? else { return Ok(()) };
    let project = Project::without_addon()?;
    project.copy("tests/csharp", "")?;
    project.copy(csharp::folder(), "wrappers")?;
    for (line, example) in examples(&fs::read_to_string(paths::repo().join("docs/csharp.md"))?, "csharp") {
        project.write(format!("Example{line}.cs"), format!("#pragma warning disable CS1591\n{example}"))?;
    }
    let mut build = Command::new(dotnet);
    build.args(["build", "--nologo", "--disable-build-servers"]).current_dir(project.path(""));
    build.env("DOTNET_CLI_HOME", project.path(".home")).env("DOTNET_GENERATE_ASPNET_CERTIFICATE", "false");
    build.env("DOTNET_CLI_TELEMETRY_OPTOUT", "1").env("DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE", "1");
    // A bare machine has no ICU.
    let output = build.env("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT", "1").output()?;
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&[output.stdout, output.stderr].concat()));
    Ok(())
}
