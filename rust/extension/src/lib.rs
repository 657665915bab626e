//! The Godot classes of Understudy. They convert and wire; the maths is in `understudy-motion`.

#[cfg(feature = "editor")]
mod editor;
mod engine;
mod settings;

use godot::prelude::*;

struct Understudy;

// SAFETY: this is the library's one entry point, and no engine object is used outside the engine's lifetime.
#[gdextension]
unsafe impl ExtensionLibrary for Understudy {}
