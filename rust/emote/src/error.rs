use std::path::{Path, PathBuf};

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// `cause` says what is wrong and what to do.
    #[error("{}: {cause}", path.display())]
    File { path: PathBuf, cause: String },
    #[error("it was cancelled")]
    Cancelled,
}

impl Error {
    pub(crate) fn file(path: &Path, cause: impl ToString) -> Self {
        Self::File { path: path.into(), cause: cause.to_string() }
    }
}
