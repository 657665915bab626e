//! Twist bones, which spread a joint's roll along the limb so that the skin does not wring.

use std::f32::consts::PI;

use glam::{Quat, Vec3};

use crate::humanoid::Words;
use crate::pose::{self, Frames, ModelPose};
use crate::transform::{smoothstep, twist_about};
use crate::{Rig, Side};

/// Radians of roll past which the share fades, since a half turn could be either way round.
const FULL_ROLL: f32 = 2.4;
/// Shares of a segment's length from its line. A bone that is called a twist may sit in the flesh beside it, and any
/// other must be on it.
const BESIDE_THE_LINE: f32 = 0.25;
const ON_THE_LINE: f32 = 0.03;
/// Shares of the way along a segment. An unnamed bone nearer to either end is likelier a joint's corrective.
const MIDWAY: std::ops::Range<f32> = 0.2..0.75;

struct Twist {
    bone: usize,
    /// The limb's bone that it lies along.
    segment: usize,
    /// The roll is that of the second of these against the first.
    joint: [usize; 2],
    /// Along the segment, in model space at rest.
    axis: Vec3,
    share: f32,
    children: Vec<usize>,
}

/// Along an upper arm or a thigh, twist bones undo their segment's roll, the more the nearer they are to the body.
/// Along a forearm or a shin, they take on the roll of the hand or foot, the more the nearer they are to it.
pub(super) fn share_roll(rig: &Rig, motion: &mut Frames) {
    let twists = find(rig);
    let mut model = ModelPose::default();
    for pose in motion.poses_mut().filter(|_| !twists.is_empty()) {
        pose::local_to_model(rig.skeleton(), pose, &mut model);
        let turn = |bone: usize| model[bone].rotation * rig.rest_model[bone].rotation.conjugate();
        for Twist { bone, segment, joint, axis, share, children } in &twists {
            let roll = twist_about(*axis, turn(joint[0]).conjugate() * turn(joint[1]));
            let roll = Quat::from_axis_angle(*axis, share * roll * smoothstep(PI, FULL_ROLL, roll.abs()));
            rig.orient(pose, *bone, turn(*segment) * roll * rig.rest_model[*bone].rotation);
            children.iter().for_each(|&child| rig.orient(pose, child, model[child].rotation));
        }
    }
}

/// Parents first.
fn find(rig: &Rig) -> Vec<Twist> {
    let (skeleton, mut twists) = (rig.skeleton(), Vec::new());
    for limb in Side::BOTH.into_iter().flat_map(|side| [rig.arm(side), rig.leg(side)]) {
        let body = rig.parent(limb.upper).expect("a limb hangs from the body");
        let segments =
            [(limb.upper, limb.lower, [body, limb.upper], 1.0), (limb.lower, limb.end, [limb.lower, limb.end], 0.0)];
        for (segment, next, joint, inherited) in segments {
            let span = rig.rest_offset(segment, next);
            let mut below: Vec<usize> = skeleton.children(segment).collect();
            while let Some(bone) = below.pop() {
                if bone == next {
                    continue;
                }
                let children: Vec<usize> = skeleton.children(bone).collect();
                below.extend(&children);
                let offset = rig.rest_offset(segment, bone) / span.length();
                let (axis, along) = (span.normalize(), offset.dot(span.normalize()));
                let aside = offset.distance(axis * along);
                let is_named = Words::of(&skeleton.bones()[bone].name).is_twist() && aside < BESIDE_THE_LINE;
                let is_midway = aside < ON_THE_LINE && MIDWAY.contains(&along);
                // Rolling a bone that is off the line would swing the rest of the limb.
                if (is_named || is_midway) && (aside < ON_THE_LINE || !skeleton.is_below(next, bone)) {
                    twists.push(Twist {
                        bone,
                        segment,
                        joint,
                        axis,
                        share: along.clamp(0.0, 1.0) - inherited,
                        children,
                    });
                }
            }
        }
    }
    twists
}
