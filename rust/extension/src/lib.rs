//! The Godot classes of Understudy. They convert and wire; what needs no engine is in the other crates.

// The bindings make each property's accessors `pub`.
#![allow(unreachable_pub)]
// The game's library leaves out the editor, and with it the only callers of some shared code.
#![cfg_attr(not(feature = "editor"), allow(dead_code))]

mod block_figure;
mod catalog;
mod composite;
mod dance;
#[cfg(feature = "editor")]
mod editor;
mod engine;
mod mixer;
mod problem;
mod settings;

use godot::prelude::*;

struct Understudy;

// SAFETY: this is the library's one entry point, and no engine object is used outside the engine's lifetime.
#[gdextension]
unsafe impl ExtensionLibrary for Understudy {
    /// First as the main loop ends, and again once its nodes, which may still call a catalog, are gone.
    fn on_stage_deinit(_stage: InitStage) {
        catalog::registry::shut_down();
    }
}
