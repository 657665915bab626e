use crate::Format;

/// Why a file cannot be read. Each message gives the cause and the remedy; callers add the file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error("it cannot be read: {0}. Check the path and its permissions")]
    Unreadable(std::io::Error),
    #[error("it is not a kind of motion file that Understudy reads. Use one of: {}", endings())]
    UnknownFormat,
    #[error("it holds {size} bytes, and the limit is {limit}. Export less in one file")]
    TooLarge { size: u64, limit: u64 },
    #[error("it is a Git LFS pointer, and not the file itself. Run `git lfs pull`")]
    LfsPointer,
    #[error("it is truncated. Download, copy or export it again")]
    Truncated,
    #[error("it is not valid {format}: {cause}. Export it again")]
    Invalid { format: &'static str, cause: String },
    #[error("it needs the file \"{0}\", which is missing. Copy that file beside it")]
    MissingBuffer(String),
    #[error("it has no skeleton. Choose a skinned character")]
    NoSkeleton,
    #[error(transparent)]
    Motion(#[from] understudy_motion::Error),
}

fn endings() -> String {
    Format::ENDINGS.iter().map(|(ending, _)| format!(".{ending}")).collect::<Vec<_>>().join(", ")
}
