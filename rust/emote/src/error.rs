use std::path::{Path, PathBuf};

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// `cause` says what is wrong and what to do.
    #[error("{}: {cause}", path.display())]
    File { path: PathBuf, cause: String },
    #[error("{name}: {cause}")]
    Player { name: String, cause: String },
    #[error("it was cancelled")]
    Cancelled,
}

impl Error {
    pub(crate) fn unwritable(path: &Path, error: impl std::fmt::Display) -> Self {
        Self::file(path, format!("it cannot be written: {error}. Check the folder and its permissions"))
    }

    pub(crate) fn file(path: &Path, cause: impl ToString) -> Self {
        Self::File { path: path.into(), cause: cause.to_string() }
    }
}

/// Whole or not at all.
pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    understudy_files::write_whole(path, bytes).map_err(|error| Error::unwritable(path, error))
}
