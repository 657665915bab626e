//! Running other platforms' programs on x86-64 Linux.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use super::{debian, program, zig_folder};
use crate::{files, paths, process};

/// Rust takes its random numbers from this function, which every Windows 10 has and Wine 8 lacks.
const PROCESS_PRNG: &str = r#"
__declspec(dllimport) unsigned char SystemFunction036(void *buffer, unsigned long length);
__declspec(dllexport) int ProcessPrng(void *buffer, unsigned long long length) {
    return SystemFunction036(buffer, length);
}
"#;

pub(crate) fn qemu_arm64(arm64_program: &Path) -> Result<Command> {
    let libraries = Path::new("/usr/aarch64-linux-gnu");
    if !libraries.join("lib/libc.so.6").exists() {
        debian::install("libc6-arm64-cross")?;
    }
    let mut qemu = Command::new(program("qemu-aarch64", "qemu-user")?);
    qemu.arg("-L").arg(libraries).arg(arm64_program);
    Ok(qemu)
}

/// A Windows of our own, in the build folder.
pub(crate) struct Wine {
    program: PathBuf,
    prefix: PathBuf,
}

impl Wine {
    pub(crate) fn install() -> Result<Self> {
        let wine = Self { program: program("wine", "wine")?, prefix: paths::target_dir().join("tools/wine") };
        let random = wine.prefix.join("drive_c/windows/system32/bcryptprimitives.dll");
        if !random.exists() {
            std::fs::create_dir_all(&wine.prefix)?;
            process::run(wine.command("wineboot").arg("--init"))?;
        }
        if !random.exists() {
            let (source, built) = (wine.prefix.join("random.c"), wine.prefix.join("bcryptprimitives.dll"));
            files::write(&source, PROCESS_PRNG)?;
            let mut zig = Command::new(zig_folder()?.join("zig"));
            zig.args(["cc", "-target", "x86_64-windows-gnu", "-shared", "-ladvapi32", "-o"]);
            process::run(zig.arg(&built).arg(source))?;
            files::replace(&built, &random)?;
        }
        Ok(wine)
    }

    pub(crate) fn command(&self, windows_program: impl AsRef<OsStr>) -> Command {
        let mut wine = Command::new(&self.program);
        wine.arg(windows_program).envs(self.environment());
        wine
    }

    /// The folder that its programs know as `C:\`.
    pub(crate) fn drive_c(&self) -> PathBuf {
        self.prefix.join("drive_c")
    }

    fn environment(&self) -> [(&str, &OsStr); 4] {
        [
            ("WINEPREFIX", self.prefix.as_os_str()),
            ("WINEDEBUG", "-all".as_ref()),
            // Or it would offer to download .NET and a browser, and add to the user's menus.
            ("WINEDLLOVERRIDES", "mscoree,mshtml,winemenubuilder.exe=".as_ref()),
            // It reads file names in the locale's encoding.
            ("LC_ALL", "C.UTF-8".as_ref()),
        ]
    }
}
