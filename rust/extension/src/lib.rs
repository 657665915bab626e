//! The Godot classes of Understudy. They convert and wire; the maths is in `understudy-motion`.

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
mod problem;
mod settings;

use godot::prelude::*;

struct Understudy;

// SAFETY: this is the library's one entry point, and no engine object is used outside the engine's lifetime.
#[gdextension]
unsafe impl ExtensionLibrary for Understudy {}
