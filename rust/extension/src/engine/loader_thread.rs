//! Godot's loading in the background.

use godot::classes::ResourceLoader;
use godot::classes::resource_loader::ThreadLoadStatus;
use godot::prelude::*;

/// Whether loading has begun.
pub(crate) fn request(path: &str) -> bool {
    ResourceLoader::singleton().load_threaded_request(path) == godot::global::Error::OK
}

pub(crate) fn is_done(path: &str) -> bool {
    ResourceLoader::singleton().load_threaded_get_status(path) != ThreadLoadStatus::IN_PROGRESS
}

/// Waits for it, if need be.
pub(crate) fn collect(path: &str) -> Option<Gd<Resource>> {
    ResourceLoader::singleton().load_threaded_get(path)
}
