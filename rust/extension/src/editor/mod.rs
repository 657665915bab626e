//! What only the editor's library has.

mod addon;
mod background;
mod clips;
mod emotes;
mod export;
mod file_kinds;
mod import;
mod options;
mod pack_frame_rate;
mod plugin;
mod setting_hints;
mod tree_menus;
mod ui;
mod videos;

pub(crate) use import::register_option_help;

use godot::classes::DisplayServer;
use godot::obj::Singleton;

fn is_headless() -> bool {
    DisplayServer::singleton().get_name() == "headless"
}
