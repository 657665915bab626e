//! Motion that has no file of its own, saved as if it had been imported.

use std::sync::Arc;

use godot::classes::ResourceSaver;
use godot::global::Error;
use godot::prelude::*;
use understudy_motion::{Options, Performer, Source};

use super::error::ImportError;
use super::target::{Target, TargetFiles};
use crate::engine::library;

/// Saves `source` at `path` as an `AnimationLibrary` for the target rig.
pub(in crate::editor) fn save_clips(source: Source, path: &str) -> Result<(), ImportError> {
    let (target, options) = (Target::read(&TargetFiles::of_project()).map_err(Arc::new)?, Options::default());
    let name = GString::from(path).get_file().get_basename().to_string();
    let clips = Performer::new(source)?.clips(&target.rig, &name, "", &options)?;
    let mut library = library::build(&clips, &target.character, &options);
    library.take_over_path(path);
    match ResourceSaver::singleton().save(&library) {
        Error::OK => Ok(()),
        error => Err(ImportError::Resource(error)),
    }
}
