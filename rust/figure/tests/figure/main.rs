mod emotes;
mod other_formats;
mod skins;
