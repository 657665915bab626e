//! What a pack on disk holds, without reading its keys.

use std::path::Path;

use super::container;
use super::extras::{self, PackOrigin};
use crate::Error;

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PackIndex {
    pub clip_names: Vec<String>,
    /// Empty for a pack that does not say.
    pub origin: PackOrigin,
}

impl PackIndex {
    /// None for a file that is no pack of ours. A pack from a newer release is an error.
    pub fn read(path: &Path) -> Result<Option<Self>, Error> {
        let bytes = container::read_bytes(path)?;
        let Some((root, _)) = container::open(&bytes).ok().filter(|(root, _)| extras::is_pack(root)) else {
            return Ok(None);
        };
        extras::check_version(&root)?;
        let origin = extras::origin(&root);
        Ok(Some(Self { clip_names: root.animations.into_iter().filter_map(|it| it.name).collect(), origin }))
    }
}

/// Whether the file is a pack that any release of Understudy wrote.
pub fn is_pack(path: &Path) -> bool {
    matches!(PackIndex::read(path), Ok(Some(_)) | Err(Error::OtherVersion { .. }))
}
