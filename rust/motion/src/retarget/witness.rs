//! The source's own joint positions, against which the finished clip is checked.
//!
//! They come from the file's keys through plain matrices, with no rest pose or alignment on the way, so a wrong guess
//! at those shows as a difference. Only the choice of which way is up is shared with the solver.

use glam::{Quat, Vec3};

use crate::joints::{self, Joints};
use crate::{Clip, Rig};

#[derive(Clone, Debug)]
pub(super) struct Witness {
    /// By frame, with Y up.
    pub frames: Vec<Joints>,
    /// How many frames, from the first, the options leave as the source has them.
    pub unaltered: usize,
}

impl Witness {
    pub(super) fn new(source: &Rig, take: &Clip, times: impl Iterator<Item = f32>, is_mirrored: bool) -> Self {
        let mut frames = Joints::over_time(source, take, times);
        // The rig has the say on which way is up only where the take does not show it.
        let rig_up = source.model_to_world() * Vec3::Y;
        let to_upright = match joints::stands_in_the_world(&frames, rig_up) {
            true => Quat::IDENTITY,
            false => source.model_to_world().conjugate(),
        };
        for joints in &mut frames {
            *joints = if is_mirrored { joints.turned(to_upright).mirrored() } else { joints.turned(to_upright) };
        }
        Self { unaltered: frames.len(), frames }
    }
}
