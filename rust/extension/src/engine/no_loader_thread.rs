//! `loader_thread.rs` for the web, which has no threads. A request is declined, so the caller loads the file.

use godot::prelude::*;

pub(crate) fn request(_path: &str) -> bool {
    false
}

pub(crate) fn is_done(_path: &str) -> bool {
    true
}

pub(crate) fn collect(_path: &str) -> Option<Gd<Resource>> {
    None
}
