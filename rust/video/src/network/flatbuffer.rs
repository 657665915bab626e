//! Fields of a FlatBuffer by number. Its bytes are known by their checksum, so none is out of place.

#[derive(Clone, Copy)]
pub(super) struct Table<'a> {
    bytes: &'a [u8],
    start: usize,
}

impl<'a> Table<'a> {
    pub(super) fn root(bytes: &'a [u8]) -> Self {
        Self { bytes, start: 0 }.pointed_at(0)
    }

    /// These two give 0 for a field that is left out.
    pub(super) fn byte(self, field: usize) -> u8 {
        self.place(field).map_or(0, |at| self.bytes[at])
    }

    pub(super) fn integer(self, field: usize) -> i64 {
        self.place(field).map_or(0, |at| self.read::<4>(at) as i32 as i64)
    }

    pub(super) fn table(self, field: usize) -> Option<Self> {
        self.place(field).map(|at| self.pointed_at(at))
    }

    pub(super) fn tables(self, field: usize) -> Vec<Self> {
        self.items(field, 4).map(|at| self.pointed_at(at)).collect()
    }

    /// Of so many bytes each.
    pub(super) fn numbers<const SIZE: usize>(self, field: usize) -> Vec<usize> {
        self.items(field, SIZE).map(|at| self.read::<SIZE>(at)).collect()
    }

    pub(super) fn bytes(self, field: usize) -> &'a [u8] {
        self.table(field).map_or(&[], |vector| &self.bytes[vector.start + 4..][..self.read::<4>(vector.start)])
    }

    fn items(self, field: usize, size: usize) -> impl Iterator<Item = usize> {
        let (first, count) =
            self.table(field).map_or((0, 0), |vector| (vector.start + 4, self.read::<4>(vector.start)));
        (0..count).map(move |item| first + item * size)
    }

    fn place(self, field: usize) -> Option<usize> {
        let (offsets, entry) =
            (self.start.wrapping_add_signed(-(self.read::<4>(self.start) as i32 as isize)), 4 + 2 * field);
        let offset = if entry < self.read::<2>(offsets) { self.read::<2>(offsets + entry) } else { 0 };
        (offset > 0).then_some(self.start + offset)
    }

    fn pointed_at(self, at: usize) -> Self {
        Self { start: at + self.read::<4>(at), ..self }
    }

    fn read<const SIZE: usize>(self, at: usize) -> usize {
        self.bytes[at..at + SIZE].iter().rev().fold(0, |number, &byte| number << 8 | usize::from(byte))
    }
}
