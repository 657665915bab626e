//! Numbers out of a glTF file's buffers.

use std::borrow::Cow;
use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::Path;

use base64::Engine;
use gltf::json::accessor::ComponentType;
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Index, Root};
use understudy_motion::limits;

use super::container::{invalid, malformed, no_such, read_bytes};
use crate::{Defect, Error};

pub(super) struct Accessors<'a> {
    root: &'a Root,
    blob: Option<&'a [u8]>,
    folder: &'a Path,
    /// Loaded on first use, so that a buffer of meshes alone is never read.
    buffers: HashMap<usize, Cow<'a, [u8]>>,
    /// Numbers that may still be read. Many channels can share one accessor, so the file's size is no bound.
    budget: usize,
}

impl<'a> Accessors<'a> {
    pub(super) fn new(root: &'a Root, blob: Option<&'a [u8]>, folder: &'a Path) -> Self {
        Self { root, blob, folder, buffers: HashMap::new(), budget: 8 * limits::BONE_FRAMES }
    }

    /// The elements one after another, each of `width` numbers.
    pub(super) fn read(&mut self, index: Index<Accessor>, width: usize) -> Result<Vec<f32>, Error> {
        let broken = |defect: fn(usize) -> Defect| invalid(defect(index.value()));
        let accessor = self.root.get(index).ok_or_else(|| no_such("accessor", index))?;
        let (Valid(component), Valid(shape)) = (&accessor.component_type, accessor.type_) else {
            return Err(broken(Defect::AccessorType));
        };
        let view = accessor.buffer_view.and_then(|view| self.root.get(view)).filter(|_| accessor.sparse.is_none());
        let view = view.ok_or_else(|| broken(Defect::SparseAccessor))?;
        if view
            .extensions
            .as_ref()
            .is_some_and(|extensions| extensions.others.keys().any(|name| name.contains("meshopt")))
        {
            return Err(broken(Defect::Meshopt));
        }
        if shape.multiplicity() != width {
            return Err(broken(Defect::AccessorType));
        }
        let count = accessor.count.0 as usize;
        self.budget =
            self.budget.checked_sub(count.saturating_mul(width)).ok_or_else(|| broken(Defect::TooManyKeys))?;

        let (component, size) = (component.0, component.0.size() * width);
        let stride = view.byte_stride.map_or(size, |stride| stride.0).max(size);
        let start = view
            .byte_offset
            .map_or(0, |offset| offset.0)
            .saturating_add(accessor.byte_offset.map_or(0, |offset| offset.0));
        let bytes = self.buffer(view.buffer.value())?.get(start as usize..).unwrap_or_default();
        let elements = bytes.chunks(stride).take(count).filter_map(|element| element.get(..size));
        let numbers: Vec<f32> = elements
            .flat_map(|element| element.chunks_exact(component.size()))
            .map(|bytes| number(component, bytes))
            .collect();
        if numbers.len() == count * width { Ok(numbers) } else { Err(Error::Truncated) }
    }

    fn buffer(&mut self, index: usize) -> Result<&[u8], Error> {
        let slot = match self.buffers.entry(index) {
            Entry::Occupied(loaded) => return Ok(loaded.into_mut()),
            Entry::Vacant(slot) => slot,
        };
        let buffer = self.root.buffers.get(index).ok_or_else(|| invalid(Defect::NoSuch { kind: "buffer", index }))?;
        let bytes = match buffer.uri.as_deref() {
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

/// The file that a buffer's URI names, from the glTF file's folder.
pub(super) fn relative_path(uri: &str) -> Result<String, Error> {
    let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy().into_owned();
    if Path::new(&name).has_root() {
        return Err(invalid(Defect::AbsoluteBuffer(name)));
    }
    Ok(name)
}

/// Whole numbers only occur here as quantised rotations, which are normalised.
fn number(component: ComponentType, bytes: &[u8]) -> f32 {
    match (component, bytes) {
        (ComponentType::F32, &[a, b, c, d]) => f32::from_le_bytes([a, b, c, d]),
        (ComponentType::I16, &[a, b]) => f32::from(i16::from_le_bytes([a, b])) / 32767.0,
        (ComponentType::U16, &[a, b]) => f32::from(u16::from_le_bytes([a, b])) / 65535.0,
        (ComponentType::I8, &[a]) => f32::from(a.cast_signed()) / 127.0,
        (ComponentType::U8, &[a]) => f32::from(a) / 255.0,
        _ => f32::NAN,
    }
}
