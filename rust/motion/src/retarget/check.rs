//! The check of a clip's final keys against the source's own joints. Its bounds are wide: another build and held
//! contacts are no fault.

use glam::{Quat, Vec3};

use super::witness::Witness;
use crate::joints::Joints;
use crate::statistics::median;
use crate::transform::shorter_way;
use crate::{Flaw, Rig, Role, Warning};

/// Degrees by which one limb bone, and all eight on average, may be off for half of the time. Short arms turn far to
/// make the hands meet.
const MOST_BONE_ERROR: f32 = 50.0;
const MOST_MEAN_ERROR: f32 = 20.0;
/// Degrees by which the trunk and the line of the shoulders may be off. Builds differ in posture and collarbones.
const MOST_LEAN: f32 = 45.0;
const MOST_SHOULDER_ERROR: f32 = 45.0;
/// The same, for a source in which no spine was found. Its shoulders should then go with its hips.
const MOST_WITHOUT_A_SPINE: f32 = 20.0;
/// Leg lengths above the floor at which hips are, from lying to standing on heels.
const HIP_HEIGHTS: std::ops::Range<f32> = -0.05..1.8;
/// Leg lengths by which hips outside that range may differ from the source's, as in a swim or a fall.
const MOST_HEIGHT_ERROR: f32 = 0.5;
/// A turn of a limb bone in degrees, or a rise of the hips in leg lengths, that is a jump if it takes one frame and
/// is this many times the source's.
const JUMP_TURN: f32 = 45.0;
const JUMP_RISE: f32 = 0.3;
const JUMP_RATIO: f32 = 3.0;

pub(super) struct Comparison<'a> {
    source: &'a Witness,
    /// By frame, turned about Y to face as the source does: where a clip faces is a matter of root motion.
    target: Vec<Joints>,
}

impl<'a> Comparison<'a> {
    pub(super) fn new(source: &'a Witness, mut target: Vec<Joints>) -> Self {
        for (made, given) in target.iter_mut().zip(&source.frames) {
            *made = made.turned(best_heading(made, given));
        }
        Self { source, target }
    }

    /// Degrees, over all frames and limb bones.
    pub(super) fn mean_limb_error(&self) -> f32 {
        let pairs = self.target.iter().zip(&self.source.frames);
        let errors = pairs.flat_map(|(made, given)| made.limb_bones().zip(given.limb_bones()).map(degrees_between));
        (errors.map(f64::from).sum::<f64>() / (8 * self.target.len()) as f64) as f32
    }

    pub(super) fn check(&self, source: &Rig, target: &Rig) -> Result<(), Flaw> {
        let lean = self.usual_error(Joints::trunk);
        // A turn of the whole body can hide a twist, so that is compared on its own.
        let twists = self.unaltered().map(|(made, given)| shorter_way(made.waist_twist() - given.waist_twist()).abs());
        let shoulders = self.usual_error(Joints::shoulder_line).max(median(twists).to_degrees());
        let bone_error = |index| self.usual_error(|joints| joints.limb_bones().nth(index).unwrap_or_default());
        let bones: Vec<(Role, f32)> = Joints::limb_roles().zip((0..).map(bone_error)).collect();
        let mean = bones.iter().map(|bone| bone.1).sum::<f32>() / bones.len() as f32;
        let (role, degrees) = bones.into_iter().max_by(|one, other| one.1.total_cmp(&other.1)).expect("limbs exist");
        let [height, given_height] = self.hip_heights();
        let [source_has_spine, has_spine] = [source, target].map(|rig| rig.humanoid().get(Role::Spine).is_some());
        let most_shoulder_error = if source_has_spine { MOST_SHOULDER_ERROR } else { MOST_WITHOUT_A_SPINE };

        if has_spine && lean > MOST_LEAN {
            Err(Flaw::Leaning { degrees: lean })
        } else if has_spine && shoulders > most_shoulder_error {
            Err(Flaw::Spine { degrees: shoulders })
        } else if degrees > MOST_BONE_ERROR || mean > MOST_MEAN_ERROR {
            Err(Flaw::Limb { role, degrees })
        } else if !HIP_HEIGHTS.contains(&height) && (height - given_height).abs() > MOST_HEIGHT_ERROR {
            Err(Flaw::HipHeight { metres: height * target.leg_length })
        } else {
            self.first_jump().map_or(Ok(()), Err)
        }
    }

    /// For a clip that is as far off the floor as its source, which may be meant.
    pub(super) fn warning(&self, target: &Rig) -> Option<Warning> {
        let [height, _] = self.hip_heights();
        let is_ever_near = self.target.iter().any(|joints| HIP_HEIGHTS.contains(&joints.hip_height()));
        (!is_ever_near).then_some(Warning::OffTheFloor { metres: height * target.leg_length })
    }

    fn unaltered(&self) -> impl Iterator<Item = (&Joints, &Joints)> {
        self.target.iter().zip(&self.source.frames).take(self.source.unaltered)
    }

    /// The median angle between a line on the target and on the source.
    fn usual_error(&self, line: impl Fn(&Joints) -> Vec3) -> f32 {
        median(self.unaltered().map(|(made, given)| degrees_between((line(made), line(given)))))
    }

    /// The median ones, of the target and of the source.
    fn hip_heights(&self) -> [f32; 2] {
        [&self.target, &self.source.frames].map(|frames| median(frames.iter().map(Joints::hip_height)))
    }

    fn first_jump(&self) -> Option<Flaw> {
        let changes = |frames: &[Joints], frame: usize| {
            let (from, to) = (frames[frame - 1], frames[frame]);
            let turn = from.limb_bones().zip(to.limb_bones()).map(degrees_between).fold(0.0, f32::max);
            [turn / JUMP_TURN, (to.hip_height() - from.hip_height()).abs() / JUMP_RISE]
        };
        let jumps = |&frame: &usize| {
            let made = changes(&self.target, frame);
            let is_own = |at: usize| made[at] > JUMP_RATIO * changes(&self.source.frames, frame)[at];
            (0..2).any(|at| made[at] > 1.0 && is_own(at))
        };
        (1..self.source.unaltered.min(self.target.len())).find(jumps).map(|frame| Flaw::Jump { frame })
    }
}

fn degrees_between((one, other): (Vec3, Vec3)) -> f32 {
    one.cross(other).length().atan2(one.dot(other)).to_degrees()
}

/// The turn about Y that best lines up the bones of `made` with those of `given`, by least squares.
fn best_heading(made: &Joints, given: &Joints) -> Quat {
    let lines = |joints: &Joints| joints.limb_bones().chain([joints.hip_line()]).map(Vec3::normalize_or_zero);
    let (mut sine, mut cosine) = (0.0, 0.0);
    for (from, to) in lines(made).zip(lines(given)) {
        sine += from.cross(to).y;
        cosine += from.x * to.x + from.z * to.z;
    }
    Quat::from_rotation_y(sine.atan2(cosine))
}
