//! How faithful a result is to its source.

use glam::Vec3;

use super::analyse::Analysis;
use crate::pose::Frames;
use crate::{Rig, Side};

/// Measured on the solved frames, before travel is removed and keys are dropped.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Accuracy {
    /// The mean angle between the target's limb bones and the source's, in degrees. Holding contacts adds to it.
    pub limb_error: f32,
    /// The furthest that a planted foot drifts from the source's in one stance, in metres.
    pub foot_slide: f32,
}

/// By frame, the way that each of the eight limb bones points.
fn limb_directions(rig: &Rig, motion: &Frames) -> Vec<Vec3> {
    let limbs = Side::BOTH.map(|side| [rig.arm(side), rig.leg(side)]);
    let mut directions = Vec::with_capacity(8 * motion.frame_count());
    let mut model = rig.rest_model.clone();
    for pose in motion.poses() {
        rig.pose_body(pose, &mut model);
        let spans = limbs.iter().flatten().flat_map(|limb| [[limb.upper, limb.lower], [limb.lower, limb.end]]);
        directions.extend(spans.map(|[from, to]| model[to].position - model[from].position));
    }
    directions
}

impl Accuracy {
    pub(super) fn measure(source: &Analysis, target: &Rig, motion: &Frames) -> Self {
        let given = limb_directions(&source.rig, &source.motion);
        let angle = |(got, given): (Vec3, &Vec3)| f64::from(got.cross(*given).length().atan2(got.dot(*given)));
        let total: f64 = limb_directions(target, motion).into_iter().zip(&given).map(angle).sum();
        Self {
            limb_error: (total / given.len() as f64).to_degrees() as f32,
            foot_slide: source.contacts.slide(target, motion),
        }
    }
}
