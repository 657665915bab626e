//! One dance file, as it is edited.

use std::sync::Arc;

use godot::classes::FileAccess;
use godot::prelude::*;
use understudy_catalog::Miss;
use understudy_formats::{Dance, TextError};

use super::routine::clips_of;
use crate::problem::Problem;

#[derive(Clone, Default)]
pub(super) struct DanceFile {
    /// Comparing contents catches an edit that a file's time, which Godot has in whole seconds, would not.
    bytes: Option<Arc<[u8]>>,
    /// The last version that was good, or else one that only lacks a clip.
    pub dance: Option<Arc<Dance>>,
    /// The file as it is now, while it names a clip that no catalog has. A game may yet add that.
    waiting: Option<Arc<Dance>>,
    pub error: Option<TextError>,
}

/// Says why no catalog has the clip of a reference.
pub(super) type ClipCheck<'a> = &'a dyn Fn(&str) -> Result<(), Miss>;

impl DanceFile {
    /// For a dance that a script made.
    pub(super) fn holding(dance: Dance) -> Self {
        Self { dance: Some(Arc::new(dance)), ..Self::default() }
    }

    /// Gives the error, but only the first time that it sees those contents.
    pub(super) fn reload(&mut self, path: &str, check: ClipCheck) -> Option<TextError> {
        let is_too_large = FileAccess::get_size(path) > Dance::MAX_SIZE as i64;
        let bytes = if is_too_large { PackedByteArray::new() } else { FileAccess::get_file_as_bytes(path) };
        let is_new = self.bytes.as_deref() != Some(bytes.as_slice());
        if is_new {
            self.bytes = Some(bytes.as_slice().into());
            let parsed = if is_too_large { Err(too_large()) } else { Dance::parse(bytes.as_slice()) };
            self.error = parsed.as_ref().err().cloned();
            self.waiting = parsed.ok().map(|mut dance| {
                if dance.name.is_empty() {
                    dance.name = stem(path);
                }
                Arc::new(dance)
            });
        }
        self.look_for_clips(check);
        self.error.clone().filter(|_| is_new)
    }

    pub(super) fn look_for_clips(&mut self, check: ClipCheck) {
        let Some(dance) = self.waiting.clone() else { return };
        let mut clips =
            (1..).zip(&dance.moves).flat_map(|(number, step)| clips_of(step).into_iter().map(move |it| (number, it)));
        self.error = clips.find_map(|(number, clip)| {
            let cause = Problem::InMove { number, cause: Problem::from(check(clip).err()?).into() };
            Some(TextError { line: self.line_of(clip), cause: cause.to_string() })
        });
        self.waiting.take_if(|_| self.error.is_none());
        if self.dance.as_ref().is_none_or(|good| self.error.is_none() && *good != dance) {
            self.dance = Some(dance);
        }
    }

    fn line_of(&self, clip: &str) -> usize {
        let text = understudy_files::decode(self.bytes.as_deref().unwrap_or_default());
        let is_whole = |line: &str| line.split(['"', '\'']).any(|quoted| quoted.trim() == clip);
        text.lines().position(is_whole).map_or(1, |index| index + 1)
    }
}

fn too_large() -> TextError {
    TextError { line: 1, cause: format!("it is larger than {} bytes, which is the limit for a dance", Dance::MAX_SIZE) }
}

pub(super) fn stem(path: &str) -> String {
    GString::from(path).get_file().get_basename().into()
}
