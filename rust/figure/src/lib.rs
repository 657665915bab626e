//! The block figure, its skins and its Emotecraft emotes. This crate does no I/O.
//!
//! An [`Emote`] gives a [`Pose`] at any time, a [`Figure`] is that pose's boxes in the world, and a [`Model`] covers
//! them with a [`Skin`].
//!
//! Lengths are in model pixels, of which the figure is 32 tall, and angles are in radians. The *world* is right-handed
//! with Y up, and the figure faces +Z. *Model space* is the game's: its origin is at the neck, +X is the figure's
//! left, +Y is down and -Z is forward.

mod builtin_skin;
mod emote;
mod figure;
pub mod humanoid;
mod model;
mod pose;
mod shape;
mod skin;

pub use emote::{Emote, EmoteError, Lead, TICK};
pub use figure::{Figure, Placement, WAIST};
pub use image::RgbaImage;
pub use model::{FACES, Face, Model, Quad};
pub use pose::{Channel, Part, Pose};
pub use shape::{Bender, Shape};
pub use skin::{NotASkin, Skin};
