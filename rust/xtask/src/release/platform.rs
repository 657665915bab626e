//! The platforms of a release, and the names of their files.

use std::env::consts::{ARCH, OS};
use std::fmt;
use std::path::PathBuf;

use anyhow::{Result, bail};

use crate::paths;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Platform {
    LinuxX86_64,
    LinuxArm64,
    Windows,
    MacOs,
    Android,
    Web,
}

/// The editor's library holds the importer and the docks. Exported games ship the other.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Flavour {
    Game,
    Editor,
}

impl Platform {
    pub const ALL: [Self; 6] =
        [Self::Windows, Self::LinuxArm64, Self::LinuxX86_64, Self::MacOs, Self::Android, Self::Web];

    pub fn host() -> Result<Self> {
        Ok(match (OS, ARCH) {
            ("linux", "x86_64") => Self::LinuxX86_64,
            ("linux", "aarch64") => Self::LinuxArm64,
            ("windows", "x86_64") => Self::Windows,
            ("macos", _) => Self::MacOs,
            _ => bail!("the add-on's manifest names no library for {OS} on {ARCH}"),
        })
    }

    /// Only a desktop has an editor's library and a command.
    pub fn is_desktop(self) -> bool {
        !matches!(self, Self::Android | Self::Web)
    }

    pub(super) fn flavours(self) -> &'static [Flavour] {
        if self.is_desktop() { &[Flavour::Game, Flavour::Editor] } else { &[Flavour::Game] }
    }

    /// Within the add-on. The name for macOS has no architecture: it suits a universal library and a Mac's own build.
    pub fn library_path(self, flavour: Flavour) -> String {
        let flavour = match flavour {
            Flavour::Game => "game",
            Flavour::Editor => "editor",
        };
        match self {
            Self::LinuxX86_64 => format!("bin/libunderstudy.linux.{flavour}.x86_64.so"),
            Self::LinuxArm64 => format!("bin/libunderstudy.linux.{flavour}.arm64.so"),
            Self::Windows => format!("bin/understudy.windows.{flavour}.x86_64.dll"),
            Self::MacOs => format!("bin/libunderstudy.macos.{flavour}.dylib"),
            Self::Android => format!("bin/libunderstudy.android.{flavour}.arm64.so"),
            Self::Web => format!("bin/understudy.web.{flavour}.nothreads.wasm"),
        }
    }

    pub fn command_name(self) -> &'static str {
        if self == Self::Windows { "understudy.exe" } else { "understudy" }
    }

    /// Where `cargo xtask package --all` leaves the command.
    pub fn command_zip(self) -> PathBuf {
        paths::dist().join(format!("understudy-cli-{self}.zip"))
    }
}

impl fmt::Display for Platform {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::LinuxX86_64 => "linux-x86_64",
            Self::LinuxArm64 => "linux-arm64",
            Self::Windows => "windows-x86_64",
            Self::MacOs => "macos-universal",
            Self::Android => "android-arm64",
            Self::Web => "web",
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn feature_tags(platform: Platform, flavour: Flavour) -> String {
        let build = if flavour == Flavour::Editor { "editor" } else { "template" };
        match platform {
            Platform::MacOs => format!("macos.{build}"),
            Platform::Web => format!("web.{build}.nothreads.wasm32"),
            _ => platform.to_string().replace('-', &format!(".{build}.")),
        }
    }

    #[test]
    fn the_manifest_names_the_libraries_that_we_build_and_no_others() -> Result<()> {
        let manifest = std::fs::read_to_string(paths::repo().join(paths::ADDON).join("understudy.gdextension"))?;
        let mut named: Vec<_> = manifest.lines().filter(|line| line.contains("\"bin/")).collect();
        let mut built = Vec::new();
        for platform in Platform::ALL {
            let entry =
                |&flavour| format!("{} = \"{}\"", feature_tags(platform, flavour), platform.library_path(flavour));
            built.extend(platform.flavours().iter().map(entry));
        }
        named.sort();
        built.sort();
        assert_eq!(named, built);
        Ok(())
    }
}
