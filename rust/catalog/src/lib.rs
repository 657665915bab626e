//! What a game does with clips, as far as that needs no engine.

mod beats;
mod character;
pub mod layers;

pub use beats::Timeline;
pub use character::Character;
