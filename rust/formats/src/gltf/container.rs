//! A glTF file's JSON, bare or in a GLB.

use std::borrow::Cow;
use std::path::Path;

use super::root::Root;
use crate::{Defect, Error, Format};

pub(super) fn invalid(defect: Defect) -> Error {
    Error::Invalid { format: "glTF", defect }
}

pub(super) fn malformed(error: impl std::error::Error + Send + Sync + 'static) -> Error {
    invalid(Defect::Syntax(error.into()))
}

/// What an index in the file refers to.
pub(super) fn item<'a, T>(list: &'a [T], kind: &'static str, index: usize) -> Result<&'a T, Error> {
    list.get(index).ok_or_else(|| invalid(Defect::NoSuch { kind, index }))
}

/// A glTF file, or one of its buffers.
pub(super) fn read_bytes(path: &Path) -> Result<Vec<u8>, Error> {
    Ok(understudy_files::read_limited(path, Format::Gltf.max_size())?)
}

/// A GLB's binary chunk.
type Blob<'a> = Option<Cow<'a, [u8]>>;

pub(super) fn open(bytes: &[u8]) -> Result<(Root, Blob<'_>), Error> {
    let parse_json = |text: &[u8]| {
        serde_json::from_str(&understudy_files::decode(text))
            .map_err(|error| if error.is_eof() { Error::Truncated } else { malformed(error) })
    };
    if !bytes.starts_with(b"glTF") {
        return Ok((parse_json(bytes)?, None));
    }
    let declared = bytes.get(8..12).and_then(|length| length.try_into().ok()).map(u32::from_le_bytes);
    if !declared.is_some_and(|length| (12..=bytes.len()).contains(&(length as usize))) {
        return Err(Error::Truncated);
    }
    let glb = gltf::Glb::from_slice(bytes).map_err(malformed)?;
    Ok((parse_json(&glb.json)?, glb.bin))
}
