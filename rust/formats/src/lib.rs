//! Motion files in, GLB packs out. What is read is converted once, to a right-handed world with Y up, in metres.

mod bvh;
mod dance;
mod error;
mod fbx;
mod gltf;
mod landmarks;
mod layer;
pub mod report;
mod source_reader;
mod text;

use std::path::{Path, PathBuf};

pub use dance::{Dance, Move, MoveSource};
pub use error::Error;
pub use layer::LayerSpec;
pub use source_reader::SourceReader;
use understudy_emote::{Emote, Pose};
use understudy_files::read_limited;
pub use understudy_files::{TextError, parse_json, write_whole};
use understudy_motion::Source;

pub use self::gltf::{Armature, PACK_VERSION, is_pack, write_pack};
pub use self::report::Report;

/// The largest motion file that is read, in bytes.
const MAX_FILE_SIZE: u64 = 1 << 30;

/// A motion file, as read.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Document {
    pub header: Header,
    pub source: Source,
}

/// What a file says of itself.
#[derive(Clone, Debug)]
pub struct Header {
    /// Such as "FBX 7400, binary".
    format: String,
    /// Metres in one of the file's own units, if it says.
    unit: Option<f32>,
    /// The file's own up axis, such as "+Z".
    up_axis: &'static str,
}

/// A kind of motion file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    Fbx,
    /// Also VRM and VRMA.
    Gltf,
    Bvh,
    /// A video's pose landmarks.
    Landmarks,
    /// An Emotecraft file.
    Emote,
}

impl Format {
    /// File endings in lower case, without the first dot.
    pub const ENDINGS: &[(&str, Self)] = &[
        ("fbx", Self::Fbx),
        ("glb", Self::Gltf),
        ("gltf", Self::Gltf),
        ("vrm", Self::Gltf),
        ("vrma", Self::Gltf),
        ("bvh", Self::Bvh),
        ("landmarks.json", Self::Landmarks),
        ("emote.json", Self::Emote),
    ];

    /// The format that a file's ending stands for, in any case, and the name before that ending.
    pub fn of(path: &Path) -> Option<(Self, String)> {
        let name = path.file_name()?.to_string_lossy();
        Self::ENDINGS.iter().find_map(|&(ending, format)| {
            let (stem, rest) = name.split_at_checked(name.len().checked_sub(ending.len() + 1)?)?;
            rest.strip_prefix('.')?.eq_ignore_ascii_case(ending).then(|| (format, stem.to_owned()))
        })
    }

    /// `folder` is where the files that `bytes` refer to are looked for.
    pub fn parse(self, bytes: &[u8], folder: &Path) -> Result<Document, Error> {
        match self {
            Self::Fbx => fbx::parse(bytes),
            Self::Gltf => gltf::parse(bytes, folder),
            Self::Bvh => bvh::parse(bytes),
            Self::Landmarks => landmarks::parse(bytes),
            Self::Emote => Ok(Document {
                header: Header { format: "Emotecraft".into(), unit: Some(1.0 / Pose::BLOCK), up_axis: "-Y" },
                source: Emote::parse(bytes).map_err(Error::Emote)?.to_source(),
            }),
        }
    }
}

/// Reads a motion file of any known format.
pub fn read(path: &Path) -> Result<Document, Error> {
    let (format, _) = Format::of(path).ok_or(Error::UnknownFormat)?;
    let limit = match format {
        Format::Landmarks => landmarks::MAX_SIZE,
        Format::Emote => understudy_emote::limits::FILE_SIZE,
        _ => MAX_FILE_SIZE,
    };
    format.parse(&read_limited(path, limit)?, path.parent().unwrap_or(path))
}

/// The other files that reading `path` may open, whether or not they exist: a glTF's buffers. Empty on any error.
pub fn companions(path: &Path) -> Vec<PathBuf> {
    let Some((Format::Gltf, _)) = Format::of(path) else { return Vec::new() };
    let bytes = read_limited(path, MAX_FILE_SIZE).unwrap_or_default();
    gltf::buffer_files(&bytes, path.parent().unwrap_or(path)).unwrap_or_default()
}
