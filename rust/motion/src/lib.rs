//! Skeletons, clips and humanoid retargeting. This crate does no I/O and knows no file format.
//!
//! A [`Source`] is what a file held. [`Performer::new`] finds the humanoid in it, and [`retarget`] carries one of its
//! takes onto a target [`Rig`], in three stages: [`analyse`], [`solve`] and [`compress`]. They stand on the jobs in
//! [`pose`], and hold contacts through [`goals`].
//!
//! Two spaces recur. *Local* is relative to a bone's parent. *Model* is the character's own frame: right-handed,
//! Y up, facing +Z, in metres, with the floor at zero.

mod body;
mod clip;
mod contacts;
mod cores;
mod error;
mod face;
pub mod goals;
mod humanoid;
mod info;
pub mod invariants;
mod joints;
mod landmarks;
mod least_squares;
mod likeness;
pub mod limits;
mod names;
pub mod pose;
mod repair;
mod retarget;
mod rig;
mod role;
mod segments;
mod skeleton;
mod source;
mod statistics;
mod target;
mod transform;
mod viterbi;
mod warning;

pub use body::{BodyShape, Depths, Hull, Piece, Region, Skin, SkinContact, SkinVertex};
pub use clip::{Clip, Curve, Interpolate, Track};
pub use error::{Deformity, Error, Flaw, LandmarkFault, Mismatch};
pub use face::{Expression, place_expressions};
pub use humanoid::{BoneMap, Evidence, Humanoid};
pub use info::{ClipInfo, Footfall, Marker, Stance};
pub use landmarks::{Footage, HAND_LANDMARK_COUNT, LANDMARK_COUNT, Landmark};
pub use likeness::Likeness;
pub use repair::Repair;
pub use retarget::{
    Accuracy, Analysis, ClipOption, LoopMode, NumberField, OptionField, Options, Retargeted, RootMotion, Solution,
    Unit, analyse, compress, retarget, solve,
};
pub use rig::Rig;
pub use role::{Finger, Role, Side};
pub use segments::{Part, Segment, Split};
pub use skeleton::{Bone, Skeleton};
pub use source::{DropReason, DroppedTake, Hints, NamedTake, Performer, Reference, RestOrigin, Source};
pub use transform::{Transform, arc, part_of, rotation_vector, shorter_way, smoothstep, twist_about};
pub use viterbi::cheapest_path;
pub use warning::Warning;
