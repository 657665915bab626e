//! Skeletons, clips and humanoid retargeting. This crate does no I/O and knows no file format.
//!
//! A [`Source`] is what a file held. [`Performer::new`] finds the humanoid in it, and [`retarget`] carries one of its
//! takes onto a target [`Rig`].
//!
//! Two spaces recur. *Local* is relative to a bone's parent. *Model* is the character's own frame: right-handed,
//! Y up, facing +Z, in metres, with the floor at zero.

mod clip;
mod contacts;
mod error;
mod humanoid;
mod info;
mod landmarks;
mod least_squares;
mod likeness;
pub mod limits;
mod motion;
mod reduce;
mod retarget;
mod rig;
mod skeleton;
mod source;
mod transform;

pub use clip::{Clip, Curve, Interpolate, Track};
pub use contacts::{Footfall, Stance};
pub use error::Error;
pub use humanoid::{BoneMap, Evidence, Finger, Humanoid, Role, Side};
pub use info::{ClipInfo, Marker};
pub use landmarks::{LANDMARK_COUNT, Landmark};
pub use likeness::Likeness;
pub use retarget::{Accuracy, LoopMode, Options, Retargeted, RootMotion, retarget};
pub use rig::Rig;
pub use skeleton::{Bone, Skeleton};
pub use source::{DroppedTake, Hints, Performer, Reference, RestOrigin, Source};
pub use transform::{Transform, part_of, smoothstep};
