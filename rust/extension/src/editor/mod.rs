//! What only the editor's library has.

mod background;
mod clips;
mod emotes;
mod export;
mod import;
mod options;
mod pack_frame_rate;
mod plugin;
mod setting_hints;
mod ui;
