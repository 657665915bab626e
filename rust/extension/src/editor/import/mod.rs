//! Importing motion files with no click. Start at [`session`], which owns all the state.
//!
//! Godot's importers lack four things, and a module makes up for each:
//!
//! - A priority cannot depend on a file's folder. Ours is low, and we [`claim`] a file by writing its [`sidecar`].
//! - An import cannot declare its [`dependencies`]. The [`history`] keeps them, to find the imports that are stale.
//! - Files are asked for one at a time. The [`batch`] works ahead on all cores.
//! - A sidecar that cannot be parsed is overwritten. The [`guard`] keeps it out of Godot's reach.

mod batch;
mod claim;
mod dependencies;
mod dock_options;
mod documents;
mod draft;
mod editor_state;
mod error;
mod events;
mod file_options;
mod guard;
mod help;
mod history;
mod importer;
mod job;
mod save;
pub(super) mod segments;
mod session;
mod sidecar;
mod target;

pub(super) use dock_options::FOLLOW_PROJECT;
pub(super) use error::ImportError;
pub(super) use events::Event;
pub(crate) use help::register_option_help;
pub(super) use importer::RetargetImporter;
pub(super) use job::Job;
pub(super) use save::save_clips;
pub(super) use session::ImportSession;
pub(super) use sidecar::options_of;
pub(super) use target::{Target, TargetError, TargetFiles, Targets};
