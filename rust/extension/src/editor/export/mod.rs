//! What an exported game gets of ours.

mod plugin;
mod selection;

pub(super) use plugin::UnderstudyExport;
