//! The .NET SDK.

use std::env::consts::EXE_EXTENSION;
use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use crate::{paths, process};

/// The version that Godot 4.6 builds C# for.
const VERSION: &str = "8";

/// The `dotnet` on the PATH, or else conda-forge's. With no `micromamba` to fetch that, reports the test as skipped.
pub fn dotnet() -> Result<Option<PathBuf>> {
    let prefix = paths::target_dir().join(format!("tools/dotnet-{VERSION}"));
    let fetched = prefix.join(if cfg!(windows) { "dotnet" } else { "lib/dotnet" }).join("dotnet");
    let dotnet = which::which("dotnet").unwrap_or(fetched.with_extension(EXE_EXTENSION));
    if !dotnet.exists() {
        let Ok(micromamba) = which::which("micromamba") else {
            process::announce("skipped compiling the C#: neither `dotnet` nor `micromamba` is on the PATH");
            return Ok(None);
        };
        process::announce(&format!("Installing the .NET SDK {VERSION} into {}", prefix.display()));
        let mut create = Command::new(micromamba);
        create.args(["create", "--yes", "--quiet", "--override-channels", "--channel", "conda-forge", "--prefix"]);
        process::run(create.arg(prefix).arg(format!("dotnet-sdk={VERSION}")))?;
    }
    Ok(Some(dotnet))
}
