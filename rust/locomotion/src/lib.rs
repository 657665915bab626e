//! A character that moves as a game tells it to, on feet that hold. This crate knows no engine.
//!
//! A [`MoveSet`] sorts clips by what they measurably are, and is shared. Each character's [`Animator`] blends its gaits
//! on one foot phase, plays [`Action`]s over them, and steps from footprint to footprint on a flat floor. A
//! [`Placement`] then takes that pose, or any other, onto the real ground.
//!
//! Feet follow R. S. Johansen, *Automated Semi-Procedural Animation for Character Locomotion* (2009), and transitions
//! D. Bollo, *Inertialization* (GDC 2018).
//!
//! All is in the model's space, where the character stands at the origin and the ground moves under it. Poses are of
//! the [connected](understudy_motion::Rig::connected) rig. Constant lengths are in leg lengths, and times in seconds.

mod action;
mod animator;
mod feet;
mod inertia;
mod moves;
mod phase;
mod playing;
mod state;
mod travel;

pub use action::{Action, Layering};
pub use animator::{Animator, Event, Input};
pub use feet::{Hit, Placement, Plans};
pub use moves::{Kind, MoveSet, Offer};
pub use phase::time_in_step_with;
pub use state::{State, StateError};
pub use travel::Whereabouts;

/// The share of a gap that closes in `seconds`, if it shrinks by a factor of e in each `lag`.
fn closing(seconds: f32, lag: f32) -> f32 {
    1.0 - (-seconds / lag).exp()
}

/// The share of what was left that closes as something goes `from` one part of its way `to` another.
fn share_of_rest(from: f32, to: f32) -> f32 {
    ((to - from) / (1.0 - from).max(1e-4)).clamp(0.0, 1.0)
}
