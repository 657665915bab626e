//! The add-on as the Asset Library serves it, and the other files of a release.

use std::collections::BTreeMap;
use std::fs;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::build::install_licences;
use super::{Libraries, build, notices};
use crate::files;
use crate::paths::{self, ADDON};
use crate::release::{self, Flavour, Platform};

/// The bytes of each file, by its path in the zip.
type Contents = BTreeMap<PathBuf, Vec<u8>>;

/// Builds for this machine, and zips the add-on.
pub fn package() -> Result<()> {
    build(Libraries::EditorAndGame)?;
    write_package(&paths::package())?;
    println!("Wrote {}", paths::package().display());
    Ok(())
}

/// Zips the add-on with every platform's libraries, and each desktop's command. The checkout's own libraries stay.
pub fn package_all() -> Result<()> {
    let (mut libraries, mut commands) = (Contents::new(), Vec::new());
    for platform in Platform::ALL {
        eprintln!("\n== {platform}");
        let built = release::build(platform)?;
        let named = |(flavour, bytes): (Flavour, _)| (Path::new(ADDON).join(platform.library_path(flavour)), bytes);
        libraries.extend(built.libraries.into_iter().map(named));
        commands.extend(built.command.map(|bytes| (platform, bytes)));
    }

    install_licences()?;
    let mut addon = addon_contents()?;
    addon.retain(|path, _| !path.starts_with(Path::new(ADDON).join("bin")));
    addon.extend(libraries);
    write_zip(&paths::package(), &addon, None)?;
    println!("Wrote {}", paths::package().display());

    let (licence, notices) = (fs::read(paths::repo().join("LICENSE"))?, notices::of_the_command()?.into_bytes());
    for (platform, command) in commands {
        let name = platform.command_name();
        let contents = [(name, command), ("LICENSE", licence.clone()), ("THIRD-PARTY.txt", notices.clone())];
        write_zip(&platform.command_zip(), &contents.map(|(name, bytes)| (name.into(), bytes)).into(), Some(name))?;
        println!("Wrote {}", platform.command_zip().display());
    }
    Ok(())
}

/// Zips what is built already.
pub fn write_package(path: &Path) -> Result<()> {
    write_zip(path, &addon_contents()?, None)
}

fn addon_contents() -> Result<Contents> {
    let read = |file: PathBuf| Ok((file.strip_prefix(paths::repo())?.to_owned(), fs::read(&file)?));
    files::below(&paths::repo().join(ADDON))?.into_iter().map(read).collect()
}

/// The same contents give the same bytes.
fn write_zip(path: &Path, contents: &Contents, executable: Option<&str>) -> Result<()> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().last_modified_time(zip::DateTime::default());
    for (name, bytes) in contents {
        let is_executable = executable.is_some_and(|executable| name == executable);
        zip.start_file_from_path(name, options.unix_permissions(if is_executable { 0o755 } else { 0o644 }))?;
        zip.write_all(bytes)?;
    }
    files::write(path, zip.finish()?.into_inner())
}
