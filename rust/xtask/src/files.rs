//! Copying and writing files, with errors that name them.

use std::env::consts::DLL_EXTENSION;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use understudy_files::write_whole;
use walkdir::WalkDir;

pub(crate) fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    write_whole(path, contents.as_ref()).with_context(|| format!("cannot write {}", path.display()))
}

/// Copies a file, or a folder without its hidden subfolders, over whatever is there.
pub(crate) fn copy(from: &Path, to: &Path) -> Result<()> {
    for source in below(from)? {
        let destination = if source == from { to.to_owned() } else { to.join(source.strip_prefix(from)?) };
        create_parent(&destination)?;
        // Libraries are large and only ever replaced whole, so copies may share them.
        let is_library = source.extension().is_some_and(|extension| extension == DLL_EXTENSION);
        if !is_library || fs::hard_link(&source, &destination).is_err() {
            replace(&source, &destination)?;
        }
    }
    Ok(())
}

/// Every file at or below `root`, in order, leaving out hidden folders such as `.godot`.
pub(crate) fn below(root: &Path) -> Result<Vec<PathBuf>> {
    let entries = WalkDir::new(root).follow_links(true).sort_by_file_name().into_iter().filter_entry(|entry| {
        entry.depth() == 0 || entry.file_type().is_file() || !entry.file_name().as_encoded_bytes().starts_with(b".")
    });
    let entries: Vec<_> = entries.collect::<Result<_, _>>()?;
    Ok(entries.into_iter().filter(|entry| entry.file_type().is_file()).map(|entry| entry.into_path()).collect())
}

/// Waits until no other thread or process holds the lock at `path`, and holds it until the result is dropped.
pub(crate) fn lock(path: &Path) -> Result<File> {
    create_parent(path)?;
    let file = File::create(path)?;
    file.lock()?;
    Ok(file)
}

/// Never writes into the old file: that would crash an editor that has a library loaded.
pub(crate) fn replace(from: &Path, to: &Path) -> Result<()> {
    fs::read(from)
        .and_then(|bytes| write_whole(to, &bytes))
        .and_then(|()| fs::set_permissions(to, from.metadata()?.permissions()))
        .with_context(|| format!("cannot copy {} to {}", from.display(), to.display()))
}

fn create_parent(path: &Path) -> Result<()> {
    let parent = path.parent().with_context(|| format!("{} has no folder", path.display()))?;
    fs::create_dir_all(parent).with_context(|| format!("cannot create {}", parent.display()))
}

#[cfg(test)]
mod tests {
    use std::io;

    use super::*;

    #[test]
    fn a_reader_keeps_the_file_that_it_opened() -> Result<()> {
        let folder = tempfile::tempdir()?;
        let (new, installed) = (folder.path().join("new"), folder.path().join("installed"));
        write(&new, "new")?;
        write(&installed, "old")?;
        let reader = File::open(&installed)?;
        copy(&new, &installed)?;
        assert_eq!(io::read_to_string(reader)?, "old");
        assert_eq!(fs::read_to_string(installed)?, "new");
        Ok(())
    }

    #[test]
    fn copying_twice_leaves_the_same_files_and_no_cache() -> Result<()> {
        let folder = tempfile::tempdir()?;
        let (from, to) = (folder.path().join("from"), folder.path().join("to"));
        let library = Path::new("bin/library").with_extension(DLL_EXTENSION);
        write(&from.join(&library), "code")?;
        write(&from.join(".godot/cache"), "stale")?;
        copy(&from, &to)?;
        copy(&from, &to)?;
        assert_eq!(below(&to)?, [to.join(library)]);
        assert!(!to.join(".godot").exists());
        Ok(())
    }
}
