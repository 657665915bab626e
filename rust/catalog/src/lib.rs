//! What a game does with clips, as far as that needs no engine.
//!
//! [`Packs`] says which file has the clip that a reference such as `"mixamo/Walk"` names. [`adapt`] makes that clip
//! suit one [`Target`], and a [`ClipStore`] shares the result. [`layers`] mixes clips, [`Timeline`] and [`MusicClock`]
//! put them on a beat, and [`RootSteps`] moves the character.

mod adapt;
mod beats;
mod character;
pub mod layers;
mod music;
pub mod names;
mod packs;
mod root_motion;
mod store;

pub use adapt::{AdaptError, AdaptWarning, Adapted, PackClip, adapt, hip_scale};
pub use beats::{Cue, Timeline};
pub use character::{BlendShape, Character, Target, VIRTUAL_ROOT};
pub use music::{Hearing, MusicClock, Repeat};
pub use packs::{Clash, FileFacts, Files, Found, Miss, PackFile, Packs, Places};
pub use root_motion::{Frame, RootStep, RootSteps};
pub use store::{ClipId, ClipStore, Shared, StoredClip, insert_weeding};
