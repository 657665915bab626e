//! The add-on as the Asset Library serves it.

use std::fs;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::{Libraries, build, notices};
use crate::files;
use crate::paths::{self, ADDON};

/// Builds, and zips the add-on with every library in its `bin` folder, also those that other machines built.
pub fn package() -> Result<PathBuf> {
    build(Libraries::EditorAndGame)?;
    let zip = paths::repo().join("dist/understudy.zip");
    write_package(&zip)?;
    Ok(zip)
}

/// Zips what is built already. The same files give the same bytes.
pub fn write_package(path: &Path) -> Result<()> {
    let (addon, mut zip) = (paths::repo().join(ADDON), ZipWriter::new(Cursor::new(Vec::new())));
    let mut add = |name: &str, contents: &[u8]| -> Result<()> {
        let options = SimpleFileOptions::default().last_modified_time(zip::DateTime::default());
        zip.start_file(format!("{ADDON}/{name}"), options)?;
        Ok(zip.write_all(contents)?)
    };
    for file in files::below(&addon)? {
        add(&file.strip_prefix(&addon)?.to_string_lossy().replace('\\', "/"), &fs::read(&file)?)?;
    }
    add("LICENSE", &fs::read(paths::repo().join("LICENSE"))?)?;
    add("THIRD-PARTY.txt", notices::of_the_extension()?.as_bytes())?;
    files::write(path, zip.finish()?.into_inner())
}
