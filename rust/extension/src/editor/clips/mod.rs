//! The Clips dock: browsing packs, seeing how a file was imported, and correcting that.

mod body_overlay;
mod browser;
mod clip_options;
mod dock;
mod edits;
mod error;
mod event_list;
mod footage_view;
mod inspection;
mod output;
mod preview;
mod report;
mod segment_strip;
mod setup;
mod stick_figure;

pub(super) use dock::UnderstudyClipsDock;
