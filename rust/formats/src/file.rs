use std::io::Write;
use std::path::Path;

use crate::Error;

/// A file's bytes, unless there are more than `limit` of them.
pub fn read_limited(path: &Path, limit: u64) -> Result<Vec<u8>, Error> {
    let size = std::fs::metadata(path).map_err(Error::Unreadable)?.len();
    if size > limit {
        return Err(Error::TooLarge { size, limit });
    }
    let bytes = std::fs::read(path).map_err(Error::Unreadable)?;
    if bytes.starts_with(b"version https://git-lfs") { Err(Error::LfsPointer) } else { Ok(bytes) }
}

/// Writes a file whole or not at all, and makes its folder if need be.
pub fn write_whole(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    std::fs::create_dir_all(folder)?;
    // `File::create_new` gives the usual permissions, where a temporary file would be private.
    let mut draft = tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
    draft.write_all(bytes)?;
    draft.persist(path)?;
    Ok(())
}
