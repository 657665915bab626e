//! From a file to its format's reader.

use std::path::{Path, PathBuf};

use understudy_files::read_limited;

use crate::format::plain_json;
use crate::{Document, Error, Format, bvh, emote, fbx, gltf, landmarks};

impl Format {
    /// `folder` is where the files that `bytes` refer to are looked for.
    pub fn parse(self, bytes: &[u8], folder: &Path) -> Result<Document, Error> {
        match self {
            Self::Fbx => fbx::parse(bytes),
            Self::Gltf => gltf::parse(bytes, folder),
            Self::Bvh => bvh::parse(bytes),
            Self::Landmarks => landmarks::parse(bytes),
            Self::Emote => emote::parse(bytes),
        }
    }
}

/// Reads a motion file of any known format. A plain `.json` is taken for an emote.
pub fn read(path: &Path) -> Result<Document, Error> {
    let format = Format::of_any_copy(path).map(|(format, _)| format);
    let format = format.or(plain_json(path).and(Some(Format::Emote))).ok_or(Error::UnknownFormat)?;
    format.parse(&read_limited(path, format.max_size())?, path.parent().unwrap_or(path))
}

/// The other files that reading `path` may open, whether or not they exist: a glTF's buffers. Empty on any error.
pub fn companions(path: &Path) -> Vec<PathBuf> {
    let Some((Format::Gltf, _)) = Format::of(path) else { return Vec::new() };
    let bytes = read_limited(path, Format::Gltf.max_size()).unwrap_or_default();
    gltf::buffer_files(&bytes, path.parent().unwrap_or(path)).unwrap_or_default()
}
