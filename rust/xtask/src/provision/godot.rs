//! The Godot editor and its release export template.

use std::env::{self, consts};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use anyhow::{Context, Result, anyhow, ensure};

use super::debian;
use crate::{paths, process};

const MINIMUM_VERSION: (u32, u32) = (4, 6);
const HOW_TO_INSTALL: &str = "install Godot 4.6 or later from https://godotengine.org/download, \
    then put it on the PATH as `godot` or set GODOT to its executable";

/// `$GODOT`, else a recent enough Godot on the PATH, else a private copy of Debian's.
pub fn godot() -> Result<&'static Path> {
    static GODOT: LazyLock<Result<PathBuf>> = LazyLock::new(find_editor);
    GODOT.as_deref().map_err(|error| anyhow!("{error:#}"))
}

/// `$GODOT_TEMPLATE`, else Debian's template beside the editor, else the one that the editor has downloaded.
pub fn release_template() -> Result<PathBuf> {
    if let Some(template) = env::var_os("GODOT_TEMPLATE") {
        return Ok(paths::repo().join(template));
    }
    let godot = godot()?;
    let downloaded = downloaded_template(&version(godot)?)?;
    let debians = ["root/usr/bin/godot-template-release", "godot-template-release"];
    let candidates = debians.map(|path| godot.with_file_name(path));
    candidates.into_iter().chain([downloaded.clone()]).find(|path| path.exists()).with_context(|| {
        format!(
            "there is no {}: in Godot, use Editor > Manage Export Templates, or set GODOT_TEMPLATE to a release template",
            downloaded.display()
        )
    })
}

fn find_editor() -> Result<PathBuf> {
    if let Some(name) = env::var_os("GODOT").filter(|name| !name.is_empty()) {
        let chosen = which::which(&name).map_err(anyhow::Error::from).and_then(supported);
        return chosen.with_context(|| format!("cannot use GODOT={}: {HOW_TO_INSTALL}", name.display()));
    }
    let mut on_path = ["godot", "godot4"].into_iter().filter_map(|name| which::which(name).ok());
    if let Some(godot) = on_path.find_map(|godot| supported(godot).ok()) {
        return Ok(godot);
    }
    ensure!(debian::has_apt() && consts::ARCH == "x86_64", "found no Godot to use: {HOW_TO_INSTALL}");
    let mut unpack = Command::new(paths::repo().join("tools/debian-app"));
    let launcher = process::read(unpack.arg("godot").stderr(Stdio::inherit()));
    launcher.and_then(|path| supported(path.into())).with_context(|| format!("cannot fetch Godot: {HOW_TO_INSTALL}"))
}

fn supported(godot: PathBuf) -> Result<PathBuf> {
    let version = version(&godot)?;
    ensure!(is_supported(&version), "{} is version {version}", godot.display());
    Ok(godot)
}

/// Such as `4.6.1.stable.official.14d19694e`.
fn version(godot: &Path) -> Result<String> {
    let output = process::read(Command::new(godot).args(["--headless", "--version"]))?;
    Ok(output.lines().last().unwrap_or_default().to_owned())
}

fn is_supported(version: &str) -> bool {
    let mut numbers = version.split('.').map_while(|part| part.parse().ok());
    numbers.next().zip(numbers.next()).is_some_and(|found| found >= MINIMUM_VERSION)
}

fn downloaded_template(version: &str) -> Result<PathBuf> {
    let arch = paths::godot_arch();
    let (app, file) = match consts::OS {
        "windows" => ("Godot", format!("windows_release_{arch}.exe")),
        "macos" => ("Godot", "macos.zip".to_owned()),
        _ => ("godot", format!("linux_release.{arch}")),
    };
    let data = dirs::data_dir().context("this user has no data folder")?;
    Ok(data.join(app).join("export_templates").join(template_folder(version)).join(file))
}

/// The version's numbers, its status and any `mono`, without who built it.
fn template_folder(version: &str) -> String {
    let parts: Vec<_> = version.split('.').collect();
    let numbers = parts.iter().take_while(|part| part.parse::<u32>().is_ok()).count();
    let kept = numbers + 1 + usize::from(parts.contains(&"mono"));
    parts[..kept.min(parts.len())].join(".")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn versions_compare_as_numbers() {
        for version in ["4.6.stable.official.89cea1439", "4.10.1.rc1.official", "5.0.dev"] {
            assert!(is_supported(version), "{version}");
        }
        for version in ["4.5.1.stable.official", "3.6.stable", "4", "not Godot", ""] {
            assert!(!is_supported(version), "{version}");
        }
    }

    #[test]
    fn templates_are_filed_without_the_builder() {
        assert_eq!(template_folder("4.6.stable.official.89cea1439"), "4.6.stable");
        assert_eq!(template_folder("4.6.1.rc2.mono.official.14d19694e"), "4.6.1.rc2.mono");
    }
}
