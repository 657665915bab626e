//! The bytes of a glTF file's buffer views, wherever they are kept and however they are compressed.

use std::borrow::Cow;
use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::Path;

use base64::Engine;
use meshoptimizer_rs::{Workspace, codec};
use serde::Deserialize;

use super::container::{invalid, item, malformed, read_bytes};
use super::root::Root;
use crate::{Defect, Error, Format};

pub(super) struct Buffers<'a> {
    root: &'a Root,
    blob: Option<&'a [u8]>,
    folder: &'a Path,
    /// Loaded on first use, so that one that nothing needs is never read.
    loaded: HashMap<usize, Cow<'a, [u8]>>,
    /// By view.
    decompressed: HashMap<usize, Vec<u8>>,
    /// Bytes that may still be decompressed: as many as a file may have.
    budget: usize,
}

/// The extensions `EXT_meshopt_compression` and `KHR_meshopt_compression` of a view.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Compression {
    buffer: usize,
    #[serde(default)]
    byte_offset: u64,
    byte_length: u64,
    byte_stride: usize,
    count: usize,
    mode: String,
    filter: Option<String>,
}

impl<'a> Buffers<'a> {
    pub(super) fn new(root: &'a Root, blob: Option<&'a [u8]>, folder: &'a Path) -> Self {
        let budget = Format::Gltf.max_size() as usize;
        Self { root, blob, folder, loaded: HashMap::new(), decompressed: HashMap::new(), budget }
    }

    pub(super) fn view(&mut self, index: usize) -> Result<&[u8], Error> {
        let view = item(&self.root.buffer_views, "buffer view", index)?;
        let mut extensions = view.extensions.iter().flat_map(|extensions| &extensions.others);
        let Some((_, compression)) = extensions.find(|(name, _)| name.ends_with("_meshopt_compression")) else {
            return self.range(view.buffer.value(), view.byte_offset.map_or(0, |offset| offset.0), view.byte_length.0);
        };
        if !self.decompressed.contains_key(&index) {
            let bytes = self.decompress(index, &Compression::deserialize(compression).map_err(malformed)?)?;
            self.decompressed.insert(index, bytes);
        }
        Ok(&self.decompressed[&index])
    }

    fn decompress(&mut self, view: usize, compression: &Compression) -> Result<Vec<u8>, Error> {
        let broken = |cause| invalid(Defect::Meshopt { view, cause });
        let size = compression.count.saturating_mul(compression.byte_stride);
        self.budget = self.budget.checked_sub(size).ok_or_else(|| broken(meshoptimizer_rs::Error::LimitExceeded))?;
        let packed = self.range(compression.buffer, compression.byte_offset, compression.byte_length)?;
        compression.decode(packed).map_err(broken)
    }

    fn range(&mut self, buffer: usize, offset: u64, length: u64) -> Result<&[u8], Error> {
        self.buffer(buffer)?.get(offset as usize..offset.saturating_add(length) as usize).ok_or(Error::Truncated)
    }

    fn buffer(&mut self, index: usize) -> Result<&[u8], Error> {
        let slot = match self.loaded.entry(index) {
            Entry::Occupied(loaded) => return Ok(loaded.into_mut()),
            Entry::Vacant(slot) => slot,
        };
        let bytes = match item(&self.root.buffers, "buffer", index)?.uri.as_deref() {
            None => Cow::Borrowed(self.blob.ok_or(Error::Truncated)?),
            Some(uri) if uri.starts_with("data:") => {
                let encoded = uri.split_once(',').map_or("", |parts| parts.1);
                Cow::Owned(base64::prelude::BASE64_STANDARD.decode(encoded).map_err(malformed)?)
            }
            Some(uri) => {
                let name = relative_path(uri)?;
                let path = self.folder.join(&name);
                if !path.is_file() {
                    return Err(Error::MissingBuffer(name));
                }
                Cow::Owned(read_bytes(&path)?)
            }
        };
        Ok(slot.insert(bytes))
    }
}

impl Compression {
    /// In two steps, because the library's single call refuses the codec that the KHR extension added.
    fn decode(&self, packed: &[u8]) -> Result<Vec<u8>, meshoptimizer_rs::Error> {
        let (count, stride, workspace) = (self.count, self.byte_stride, &mut Workspace::default());
        let (mode, filter) = (codec::Mode::parse(&self.mode)?, self.filter.as_deref().unwrap_or("NONE"));
        if mode != codec::Mode::Attributes {
            return codec::decode_buffer_view(mode, codec::Filter::None, count, stride, packed, workspace);
        }
        let mut bytes = codec::decode_vertex_buffer(count, stride, packed, workspace)?;
        match codec::Filter::parse(filter)? {
            codec::Filter::None => {}
            codec::Filter::Octahedral => codec::decode_filter_oct(&mut bytes, count, stride, workspace)?,
            codec::Filter::Quaternion => codec::decode_filter_quat(&mut bytes, count, stride, workspace)?,
            codec::Filter::Exponential => codec::decode_filter_exp(&mut bytes, count, stride, workspace)?,
        }
        Ok(bytes)
    }
}

/// The file that a buffer's URI names, from the glTF file's folder.
pub(super) fn relative_path(uri: &str) -> Result<String, Error> {
    let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy().into_owned();
    if Path::new(&name).has_root() {
        return Err(invalid(Defect::AbsoluteBuffer(name)));
    }
    Ok(name)
}
