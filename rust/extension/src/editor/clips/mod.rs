//! The Clips dock: browsing packs, seeing how a file was imported, and correcting that.

mod browser;
mod dock;
mod edits;
mod event_list;
mod output;
mod preview;
mod report;
mod setup;
mod stick_figure;
mod study;

pub(super) use dock::UnderstudyClipsDock;
