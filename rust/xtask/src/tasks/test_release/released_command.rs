//! A platform's `understudy` command, out of its zip.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use tempfile::TempDir;

use crate::provision::{Wine, qemu_arm64};
use crate::release::Platform;

pub(super) struct ReleasedCommand {
    pub(super) platform: Platform,
    /// Holds the program, and is where it runs.
    folder: TempDir,
    wine: Option<Wine>,
}

impl ReleasedCommand {
    pub(super) fn unpack(platform: Platform) -> Result<Self> {
        let wine = (platform == Platform::Windows && !cfg!(windows)).then(Wine::install).transpose()?;
        let folder = tempfile::tempdir_in(wine.as_ref().map_or_else(std::env::temp_dir, Wine::drive_c))?;
        super::unzip(&platform.command_zip(), folder.path())?;
        Ok(Self { platform, folder, wine })
    }

    pub(super) fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Its folder as a Windows program names it, from the drive letter on.
    pub(super) fn folder_on_windows(&self) -> String {
        match self.wine {
            Some(_) => format!(r"C:\{}", understudy_files::own_name(self.folder.path())),
            None => self.folder.path().display().to_string(),
        }
    }

    pub(super) fn command(&self) -> Result<Command> {
        let program = self.path(self.platform.command_name());
        if self.platform == Platform::LinuxArm64 && Platform::host()? != self.platform {
            let mut qemu = qemu_arm64(&program)?;
            qemu.current_dir(self.folder.path());
            return Ok(qemu);
        }
        Ok(self.beside(program))
    }

    /// Any program of its system, such as `cmd`, in its folder.
    pub(super) fn beside(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = self.wine.as_ref().map_or_else(|| Command::new(&program), |wine| wine.command(&program));
        command.current_dir(self.folder.path());
        command
    }
}
