//! Clips by name, for games.
//!
//! The [`ClipCatalog`] node holds only its properties. All else is in a [`Catalog`] that belongs to the main thread.
//! No borrow is held across a call into the engine, so any handler, and any script of a pack, may call any method.

mod animations;
mod binding;
mod composites;
#[cfg(feature = "editor")]
pub(crate) mod editor;
mod index;
mod loaded_file;
mod lookup;
mod node;
mod preload;
mod project;
pub(crate) mod registry;
mod roles;
mod root_motion;
mod source_file;
mod state;
mod supply;

pub(crate) use animations::Playable;
pub(crate) use node::ClipCatalog;
pub(crate) use state::Catalog;
