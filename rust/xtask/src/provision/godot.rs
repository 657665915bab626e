//! The Godot editor and its release export template.

use std::env::{self, consts};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use anyhow::{Context, Result, anyhow, ensure};

use super::{debian, official_godot};
use crate::{paths, process};

const MINIMUM_VERSION: (u32, u32) = (4, 6);
const HOW_TO_INSTALL: &str = "install Godot 4.6 or later from https://godotengine.org/download, \
    then put it on the PATH as `godot` or set GODOT to its executable";

/// `$GODOT`, else a recent enough Godot that is installed, else a private copy.
pub fn godot() -> Result<&'static Path> {
    static GODOT: LazyLock<Result<PathBuf>> = LazyLock::new(find_editor);
    GODOT.as_deref().map_err(|error| anyhow!("{error:#}"))
}

/// `$GODOT_TEMPLATE`, else Debian's beside the editor, else the one that the editor has downloaded, else a private copy.
pub fn release_template() -> Result<PathBuf> {
    if let Some(template) = env::var_os("GODOT_TEMPLATE") {
        return Ok(paths::repo().join(template));
    }
    let godot = godot()?;
    let release = template_folder(&version(godot)?);
    let downloaded = editors_templates()?.join(&release).join(template_name());
    let debians = ["root/usr/bin/godot-template-release", "godot-template-release"];
    let candidates = debians.map(|path| godot.with_file_name(path));
    if let Some(installed) = candidates.into_iter().chain([downloaded.clone()]).find(|path| path.exists()) {
        return Ok(installed);
    }
    let advice = format!(
        "there is no {}: in Godot, use Editor > Manage Export Templates, or set GODOT_TEMPLATE to a release template",
        downloaded.display()
    );
    let fetched = official_godot::templates(&release).context(advice.clone())?;
    Ok(fetched.context(advice)?.join(template_name()))
}

fn find_editor() -> Result<PathBuf> {
    if let Some(name) = env::var_os("GODOT").filter(|name| !name.is_empty()) {
        let chosen = which::which(&name).map_err(anyhow::Error::from).and_then(supported);
        return chosen.with_context(|| format!("cannot use GODOT={}: {HOW_TO_INSTALL}", name.display()));
    }
    let on_path = ["godot", "godot4"].into_iter().filter_map(|name| which::which(name).ok());
    if let Some(godot) = on_path.chain(in_usual_places()).find_map(|godot| supported(godot).ok()) {
        return Ok(godot);
    }
    let fetched = unpack_debians().or_else(|_| official_godot::editor());
    fetched.and_then(supported).with_context(|| format!("cannot fetch Godot: {HOW_TO_INSTALL}"))
}

/// Where the installers of macOS and Windows put it, which is not on the PATH.
fn in_usual_places() -> Vec<PathBuf> {
    let (roots, patterns): (_, &[_]) = match consts::OS {
        "macos" => ([Some("/".into()), dirs::home_dir()], &["Applications/Godot*.app/Contents/MacOS/Godot"]),
        "windows" => (
            [env::var_os("ProgramFiles").map(PathBuf::from), dirs::data_local_dir()],
            &[
                "Godot*/Godot*_console.exe",
                "Programs/Godot*/Godot*_console.exe",
                "Microsoft/WinGet/Packages/GodotEngine.GodotEngine*/**/Godot*_console.exe",
            ],
        ),
        _ => return Vec::new(),
    };
    roots.iter().flatten().flat_map(|root| patterns.iter().flat_map(|pattern| matches_below(root, pattern))).collect()
}

fn matches_below(root: &Path, pattern: &str) -> Vec<PathBuf> {
    let pattern = Path::new(&glob::Pattern::escape(&root.to_string_lossy())).join(pattern);
    glob::glob(&pattern.to_string_lossy()).into_iter().flatten().flatten().collect()
}

/// Debian's comes with a software renderer, which a machine without a display needs.
fn unpack_debians() -> Result<PathBuf> {
    ensure!(debian::has_apt() && consts::ARCH == "x86_64", "this is not Debian on x86-64");
    let mut unpack = Command::new(paths::repo().join("tools/debian-app"));
    process::read(unpack.arg("godot").stderr(Stdio::inherit())).map(PathBuf::from)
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

fn editors_templates() -> Result<PathBuf> {
    let app = if cfg!(target_os = "linux") { "godot" } else { "Godot" };
    Ok(dirs::data_dir().context("this user has no data folder")?.join(app).join("export_templates"))
}

fn template_name() -> String {
    match consts::OS {
        "windows" => format!("windows_release_{}.exe", paths::godot_arch()),
        "macos" => "macos.zip".to_owned(),
        _ => format!("linux_release.{}", paths::godot_arch()),
    }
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
    fn a_home_folder_is_not_taken_for_a_pattern() -> Result<()> {
        let home = tempfile::Builder::new().prefix("[Ann] ").tempdir()?;
        let godot = home.path().join("Applications/Godot_mono.app/Godot");
        crate::files::write(&godot, "")?;
        assert_eq!(matches_below(home.path(), "Applications/Godot*.app/Godot"), [godot]);
        Ok(())
    }

    #[test]
    fn templates_are_filed_without_the_builder() {
        assert_eq!(template_folder("4.6.stable.official.89cea1439"), "4.6.stable");
        assert_eq!(template_folder("4.6.1.rc2.mono.official.14d19694e"), "4.6.1.rc2.mono");
    }
}
