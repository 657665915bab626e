//! Taking the jerks out of a correction to the arms.
//!
//! The solver keeps the changes of joint angles smooth. That is not enough where the source is sudden, as in a jab, or
//! where a hand slips round the other side of a knee. A jerk shows more than a moment's overlap, so it is spread out.

use glam::Vec3;

use crate::pose::{self, Frames, LocalPose, TwoBoneChain};
use crate::transform::arc;
use crate::{Rig, Side};

/// Radians a second squared that a correction may always add to a bone.
const ALWAYS_ALLOWED: f32 = 50.0;
/// It may add as much as the bone has in the source, up to this for each radian of correction.
const ALLOWED_PER_RADIAN: f32 = 130.0;
/// Seconds over which a jerk may be spread, and a bound on the work that this takes at a high frame rate.
const SPREAD: f32 = 0.12;
const MOST_ROUNDS: f32 = 200.0;
/// The share of its excess that a frame loses in a round. Above a half, frames would take turns to overshoot.
const RELAXATION: f32 = 0.3;
/// The share of what is allowed that a frame aims for, so that it gets there.
const AIM: f32 = 0.9;
/// Radians by which calming may turn a bone and leave its contacts as good as they were.
const SLIGHT: f32 = 0.06;
/// A wrist lower than this share of its arm's length may have fingers on the floor. Its bones are lowered by no more
/// than so many radians.
const LOW: f32 = 0.45;
const MOST_DIP: f32 = 0.04;

/// One arm in one frame.
#[derive(Clone, Copy)]
struct Arm {
    /// Of the upper arm and the forearm.
    directions: [Vec3; 2],
    /// The least Y that each may be given.
    lowest: [f32; 2],
}

/// One arm, as it moved before it was corrected.
pub(super) struct Uncorrected {
    chain: TwoBoneChain,
    by_frame: Vec<Arm>,
}

impl Uncorrected {
    pub(super) fn of(rig: &Rig, side: Side, motion: &Frames) -> Self {
        let chain = rig.arm_chain(side);
        Self { by_frame: follow(rig, &chain, motion), chain }
    }

    /// Gives whether the arm had to turn more than slightly.
    pub(super) fn calm(&self, rig: &Rig, motion: &mut Frames, is_cyclic: bool) -> bool {
        let (corrected, mut was_rough) = (follow(rig, &self.chain, motion), false);
        let mut calmed = corrected.clone();
        (0..2).for_each(|bone| spread_jerks(&self.by_frame, &mut calmed, bone, motion.step(), is_cyclic));
        for (pose, (from, to)) in motion.poses_mut().zip(corrected.iter().zip(calmed)) {
            if from.directions != to.directions {
                turn_arm(rig, pose, &self.chain, from.directions, to.directions);
                was_rough |= (0..2).any(|bone| from.directions[bone].distance(to.directions[bone]) > SLIGHT);
            }
        }
        was_rough
    }
}

fn follow(rig: &Rig, chain: &TwoBoneChain, motion: &Frames) -> Vec<Arm> {
    let (mut bones, mut model) = (rig.skeleton().lineage(chain.end).collect::<Vec<_>>(), rig.rest_model.clone());
    bones.reverse();
    let arm = |pose| {
        pose::local_to_model_for(rig.skeleton(), &bones, pose, &mut model);
        let [shoulder, elbow, wrist] = [chain.upper, chain.lower, chain.end].map(|bone| model[bone].position);
        let [upper, lower] = [elbow - shoulder, wrist - elbow].map(Vec3::normalize_and_length);
        let (directions, is_low) = ([upper.0, lower.0], wrist.y.abs() < LOW * (upper.1 + lower.1));
        Arm { directions, lowest: directions.map(|it| if is_low { it.y - MOST_DIP } else { -1.0 }) }
    };
    motion.poses().map(arm).collect()
}

fn spread_jerks(before: &[Arm], after: &mut [Arm], bone: usize, step: f32, is_cyclic: bool) {
    let last = after.len() - 1;
    let acceleration = |[earlier, now, later]: [Vec3; 3]| (earlier + later - 2.0 * now) / (step * step);
    // Diffusion reaches as far as the square root of its rounds.
    for _ in 0..((SPREAD / step).powi(2) / RELAXATION).min(MOST_ROUNDS) as usize {
        let mut is_calm = true;
        for frame in usize::from(!is_cyclic)..last {
            let around = [frame.checked_sub(1).unwrap_or(last - 1), frame, frame + 1];
            let corrections = around.map(|at| after[at].directions[bone] - before[at].directions[bone]);
            let (added, own) = (acceleration(corrections), acceleration(around.map(|at| before[at].directions[bone])));
            let allowed = (ALLOWED_PER_RADIAN * corrections[0].length().max(corrections[2].length()))
                .min(own.length())
                .max(ALWAYS_ALLOWED);
            if added.length() > allowed {
                let shift = added * step * step * RELAXATION * (1.0 - AIM * allowed / added.length());
                let Arm { directions, lowest } = &mut after[frame];
                let shifted = directions[bone] + shift;
                directions[bone] = shifted.with_y(shifted.y.max(lowest[bone])).normalize_or_zero();
                is_calm = false;
            }
            if is_cyclic {
                after[last] = after[0];
            }
        }
        if is_calm {
            break;
        }
    }
}

/// The hand keeps its rotation.
fn turn_arm(rig: &Rig, pose: &mut LocalPose, arm: &TwoBoneChain, from: [Vec3; 2], to: [Vec3; 2]) {
    let [upper, lower, hand] = [arm.upper, arm.lower, arm.end].map(|bone| rig.rotation_of(pose, bone));
    rig.orient(pose, arm.upper, arc(from[0], to[0]) * upper);
    rig.orient(pose, arm.lower, arc(from[1], to[1]) * lower);
    rig.orient(pose, arm.end, hand);
}
