//! The add-on as the Asset Library serves it.

use std::fs;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::{Libraries, build};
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
    let options = SimpleFileOptions::default().last_modified_time(zip::DateTime::default());
    for file in files::below(&addon)? {
        zip.start_file_from_path(file.strip_prefix(paths::repo())?, options)?;
        zip.write_all(&fs::read(&file)?)?;
    }
    files::write(path, zip.finish()?.into_inner())
}
