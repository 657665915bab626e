//! Motion that has no file of its own, saved as if it had been imported.

use godot::classes::ResourceSaver;
use godot::global::Error;
use godot::prelude::*;
use understudy_motion::{Options, Performer, Source};

use super::target::{self, Choice};
use crate::engine::library;

/// Saves `source` at `path` as an `AnimationLibrary` for the target rig.
pub(in crate::editor) fn save_clips(source: Source, path: &str) -> Result<(), String> {
    let (target, options) = (target::load(&Choice::default().or_the_projects(), &|_| {})?, Options::default());
    let name = GString::from(path).get_file().get_basename().to_string();
    let clips = Performer::new(source).and_then(|performer| performer.clips(&target.rig, &name, "", &options));
    let mut library = library::build(&clips.map_err(|error| error.to_string())?, &target.character, &options);
    library.take_over_path(path);
    match ResourceSaver::singleton().save(&library) {
        Error::OK => Ok(()),
        error => Err(format!("it cannot be saved ({}). Choose a name that ends in .res or .tres", error.as_str())),
    }
}
