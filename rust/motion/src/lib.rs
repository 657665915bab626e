//! Skeletons, clips and humanoid retargeting. This crate does no I/O and knows no file format.
//!
//! A [`Source`] is what a file held. [`Performer::new`] finds the humanoid in it, and [`retarget`] carries one of its
//! takes onto a target [`Rig`].
//!
//! Two spaces recur. *Local* is relative to a bone's parent. *Model* is the character's own frame: right-handed,
//! Y up, facing +Z, in metres, with the floor at zero.

mod beats;
mod clip;
mod contacts;
mod error;
mod fit;
mod humanoid;
mod landmarks;
mod layers;
mod least_squares;
pub mod limits;
mod motion;
mod reduce;
mod retarget;
mod rig;
mod skeleton;
mod source;
mod transform;

pub use beats::Timeline;
pub use clip::{Clip, Curve, Interpolate, Track};
pub use contacts::{Footfall, Stance};
pub use error::Error;
pub use fit::Fit;
pub use humanoid::{BoneMap, Evidence, Finger, Humanoid, Role, Side};
pub use landmarks::{LANDMARK_COUNT, Landmark};
pub use layers::{Layer, Mask, compose};
pub use retarget::{Accuracy, LoopMode, Options, Retargeted, RootMotion, retarget};
pub use rig::Rig;
pub use skeleton::{Bone, Skeleton};
pub use source::{DroppedTake, Hints, Performer, Reference, RestOrigin, Source};
pub use transform::Transform;
