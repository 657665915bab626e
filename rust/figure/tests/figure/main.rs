mod emotes;
mod skins;
