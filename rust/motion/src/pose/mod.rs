//! Poses, and the small jobs that work on them, in the manner of ozz-animation.
//!
//! A job owns nothing: it reads and fills buffers that the caller keeps from frame to frame. A pose holds either
//! [`Transform`]s, as a clip keys them, or the solver's [`Rigid`]s, which are in metres and have no scale.
//!
//! ```
//! use understudy_motion::pose::{self, BlendWeights, LocalPose, ModelPose};
//! use understudy_motion::{Clip, Skeleton, Transform};
//!
//! fn halfway(skeleton: &Skeleton, walk: &Clip, run: &Clip, time: f32, model: &mut ModelPose<Transform>) {
//!     let [mut walking, mut running] = [(); 2].map(|()| LocalPose::at_rest(skeleton));
//!     pose::sample(walk, time, &mut walking);
//!     pose::sample(run, time, &mut running);
//!     pose::blend(&mut walking, &running, (0..running.len()).map(|bone| (bone, BlendWeights::uniform(0.5))));
//!     pose::local_to_model(skeleton, &walking, model);
//! }
//! ```

mod blend;
mod buffers;
mod frames;
mod hierarchy;
mod packed;
mod two_bone;

pub use self::blend::{BlendWeights, blend};
pub use self::buffers::{LocalPose, ModelPose};
pub use self::frames::Frames;
pub use self::hierarchy::{local_to_model, local_to_model_for, model_rotation, model_transform, set_model_rotation};
pub(crate) use self::packed::PackedFrames;
pub(crate) use self::two_bone::TwoBoneShape;
pub use self::two_bone::{TwoBoneChain, bend_and_aim, two_bone_ik};
pub use crate::transform::Rigid;
use crate::{Clip, Transform};

/// Overwrites what `clip` keys with its values at `seconds`, and leaves the rest of `pose` alone. Before the first key
/// and after the last, that key holds.
pub fn sample(clip: &Clip, seconds: f32, pose: &mut LocalPose<Transform>) {
    clip.write_pose(seconds, pose);
}
