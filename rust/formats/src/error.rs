use crate::Format;

/// Why a file cannot be read. Each message gives the cause and the remedy; callers add the file.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    #[error(transparent)]
    Unreadable(#[from] understudy_files::ReadError),
    #[error("it is not a kind of motion file that Understudy reads. Use one of: {}", endings())]
    UnknownFormat,
    #[error("{0}")]
    Emote(String),
    #[error("it is truncated. Download, copy or export it again")]
    Truncated,
    #[error("it is not valid {format}: {cause}. Export it again")]
    Invalid { format: &'static str, cause: String },
    #[error("it needs the file \"{0}\", which is missing. Copy that file beside it")]
    MissingBuffer(String),
    #[error("it is a pack at version {version}, from a newer release than this one. Update Understudy")]
    NewerPack { version: u32 },
    #[error("it has no skeleton. Choose a skinned character")]
    NoSkeleton,
    #[error("the reference file {} cannot be used: {cause}", file.display())]
    Reference { file: std::path::PathBuf, cause: Box<Self> },
    #[error(transparent)]
    Motion(#[from] understudy_motion::Error),
}

fn endings() -> String {
    Format::ENDINGS.iter().map(|(ending, _)| format!(".{ending}")).collect::<Vec<_>>().join(", ")
}
