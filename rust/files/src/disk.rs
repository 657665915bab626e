use std::io::Write;
use std::path::Path;
use std::time::Duration;

/// Why a file's bytes cannot be had. Each message gives the cause and the remedy; callers add the file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ReadError {
    #[error("it cannot be read: {0}. Check the path and its permissions")]
    Unreadable(std::io::Error),
    #[error("it holds {size} bytes, and the limit is {limit}. Export less in one file")]
    TooLarge { size: u64, limit: u64 },
    #[error("it is a Git LFS pointer, and not the file itself. Run `git lfs pull`")]
    LfsPointer,
}

// Not derived: the cause would count as a source too, and be printed twice.
impl From<std::io::Error> for ReadError {
    fn from(cause: std::io::Error) -> Self {
        Self::Unreadable(cause)
    }
}

/// A file's bytes, unless there are more than `limit` of them.
pub fn read_limited(path: &Path, limit: u64) -> Result<Vec<u8>, ReadError> {
    let size = std::fs::metadata(path)?.len();
    if size > limit {
        return Err(ReadError::TooLarge { size, limit });
    }
    let bytes = std::fs::read(path)?;
    if bytes.starts_with(b"version https://git-lfs") { Err(ReadError::LfsPointer) } else { Ok(bytes) }
}

/// Writes a file whole or not at all, and makes its folder if need be.
pub fn write_whole(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    std::fs::create_dir_all(folder)?;
    // `File::create_new` gives the usual permissions, where a temporary file would be private.
    let mut draft = tempfile::Builder::new().make_in(folder, |path| std::fs::File::create_new(path))?;
    draft.write_all(bytes)?;
    // Not `persist`, which on Windows cannot name a path of more than 260 characters.
    let mut draft = draft.into_temp_path();
    replace(&draft, path)?;
    draft.disable_cleanup(true);
    Ok(())
}

/// Windows cannot replace a file that is open. A virus scanner lets go of one within a moment, and an editor does not.
fn replace(draft: &Path, path: &Path) -> std::io::Result<()> {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    let mut pauses = [10, 40, 150, 300].map(Duration::from_millis).into_iter();
    loop {
        let Err(error) = std::fs::rename(draft, path) else { return Ok(()) };
        if !cfg!(windows) || !matches!(error.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION)) {
            return Err(error);
        }
        let Some(pause) = pauses.next() else {
            let cause = format!("another program has it open, or it is read-only: {error}");
            return Err(std::io::Error::new(error.kind(), cause));
        };
        std::thread::sleep(pause);
    }
}

/// Whether `path` exists, and is `place` or lies below it, however either is spelt.
pub fn is_within(path: &Path, place: &Path) -> bool {
    path.canonicalize().is_ok_and(|path| place.canonicalize().is_ok_and(|place| path.starts_with(place)))
}

/// The last part of a path, also of one such as `.`.
pub fn own_name(path: &Path) -> String {
    let named = if path.file_name().is_some() { path.into() } else { path.canonicalize().unwrap_or_default() };
    named.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
