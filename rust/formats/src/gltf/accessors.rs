//! Numbers out of a glTF file's buffers.

use gltf::json::accessor::{ComponentType, sparse};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Index};
use understudy_motion::limits;

use super::buffers::Buffers;
use super::container::{invalid, item};
use super::root::Root;
use crate::{Defect, Error};

pub(super) struct Accessors<'a> {
    root: &'a Root,
    buffers: Buffers<'a>,
    /// Numbers that may still be read. Many channels can share one accessor, so the file's size is no bound.
    budget: usize,
}

/// How one element is stored.
#[derive(Clone, Copy)]
struct Layout {
    component: ComponentType,
    width: usize,
    is_normalized: bool,
}

impl<'a> Accessors<'a> {
    pub(super) fn new(root: &'a Root, buffers: Buffers<'a>) -> Self {
        Self { root, buffers, budget: 8 * limits::BONE_FRAMES }
    }

    /// The elements one after another, each of `width` numbers.
    pub(super) fn read(&mut self, index: Index<Accessor>, width: usize) -> Result<Vec<f32>, Error> {
        let index = index.value();
        let accessor = item(&self.root.accessors, "accessor", index)?;
        let layout = match (&accessor.component_type, accessor.type_) {
            (Valid(component), Valid(shape)) if shape.multiplicity() == width => {
                Layout { component: component.0, width, is_normalized: accessor.normalized }
            }
            _ => return Err(invalid(Defect::AccessorType(index))),
        };
        let count = accessor.count.0 as usize;
        self.budget =
            self.budget.checked_sub(count.saturating_mul(width)).ok_or_else(|| invalid(Defect::TooManyKeys(index)))?;

        let offset = accessor.byte_offset.map_or(0, |offset| offset.0);
        let mut numbers = match accessor.buffer_view {
            Some(view) => self.elements(view.value(), offset, count, layout, |it| layout.number(it))?,
            None => vec![0.0; count * width],
        };
        if let Some(sparse) = &accessor.sparse {
            self.replace(&mut numbers, index, sparse, layout)?;
        }
        Ok(numbers)
    }

    fn replace(
        &mut self,
        numbers: &mut [f32],
        index: usize,
        sparse: &sparse::Sparse,
        layout: Layout,
    ) -> Result<(), Error> {
        let sparse::Sparse { count, indices, values, .. } = sparse;
        let Valid(component) = &indices.component_type else { return Err(invalid(Defect::AccessorType(index))) };
        let count = Some(count.0 as usize).filter(|&count| count <= numbers.len() / layout.width);
        let count = count.ok_or_else(|| invalid(Defect::SparseIndex(index)))?;
        let whole = |bytes: &[u8]| bytes.iter().rev().fold(0, |sum, &byte| sum << 8 | usize::from(byte));
        let of_places = Layout { component: component.0, width: 1, is_normalized: false };
        let places = self.elements(indices.buffer_view.value(), indices.byte_offset.0, count, of_places, whole)?;
        let values =
            self.elements(values.buffer_view.value(), values.byte_offset.0, count, layout, |it| layout.number(it))?;
        for (place, value) in places.into_iter().zip(values.chunks_exact(layout.width)) {
            let element = numbers.chunks_exact_mut(layout.width).nth(place);
            element.ok_or_else(|| invalid(Defect::SparseIndex(index)))?.copy_from_slice(value);
        }
        Ok(())
    }

    fn elements<T>(
        &mut self,
        view: usize,
        offset: u64,
        count: usize,
        Layout { component, width, .. }: Layout,
        convert: impl Fn(&[u8]) -> T,
    ) -> Result<Vec<T>, Error> {
        let size = component.size() * width;
        let stride = item(&self.root.buffer_views, "buffer view", view)?.byte_stride.map_or(size, |it| it.0.max(size));
        let bytes = self.buffers.view(view)?.get(offset as usize..).unwrap_or_default();
        let elements = bytes.chunks(stride).take(count).filter_map(|element| element.get(..size));
        let numbers: Vec<T> =
            elements.flat_map(|element| element.chunks_exact(component.size())).map(convert).collect();
        if numbers.len() == count * width { Ok(numbers) } else { Err(Error::Truncated) }
    }
}

impl Layout {
    fn number(self, bytes: &[u8]) -> f32 {
        let (number, largest) = match (self.component, bytes) {
            (ComponentType::F32, &[a, b, c, d]) => return f32::from_le_bytes([a, b, c, d]),
            (ComponentType::U32, &[a, b, c, d]) => return u32::from_le_bytes([a, b, c, d]) as f32,
            (ComponentType::I16, &[a, b]) => (f32::from(i16::from_le_bytes([a, b])), f32::from(i16::MAX)),
            (ComponentType::U16, &[a, b]) => (f32::from(u16::from_le_bytes([a, b])), f32::from(u16::MAX)),
            (ComponentType::I8, &[a]) => (f32::from(a.cast_signed()), f32::from(i8::MAX)),
            (ComponentType::U8, &[a]) => (f32::from(a), f32::from(u8::MAX)),
            _ => return f32::NAN,
        };
        if self.is_normalized { number / largest } else { number }
    }
}
