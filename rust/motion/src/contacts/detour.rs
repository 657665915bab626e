//! Second tries for an arm that is left in the body.
//!
//! The solver leaves an obstacle by the nearest way. A hand that crosses a knee is then on one side of it in one frame
//! and on the other in the next, and calming that jerk draws it through. The way round is a detour that no frame asks
//! for. So a few are tried where an overlap is left, and each stretch keeps the one that leaves the least.

use std::ops::Range;

use crate::goals::Leeway;
use crate::pose::{self, Frames, ModelPose};
use crate::statistics::{eased, runs};
use crate::{Region, Rig, Side};

/// Each try's [`Leeway::detour`].
const DETOURS: [f32; 3] = [40.0, 15.0, 80.0];
/// An overlap that shows, as a share of the body's height.
const DEEP: f32 = 0.017;
/// Seconds. An overlap that lasts longer is a lack of room, and no crossing.
const LONGEST_CROSSING: f32 = 0.4;
/// Seconds before and after it that a detour may take, and the share of those in which it is whole.
const LEAD: f32 = 0.7;
const WHOLE: f32 = 0.6;
/// Skin in the floor shows this much more than skin in skin.
const FLOOR_SHOWS: f32 = 1.5;

/// `solve` moves only the arms of those `sides`.
pub(super) fn take_detours(
    target: &Rig,
    sides: &[Side],
    motion: &mut Frames,
    leeway: &Leeway,
    has_floor: bool,
    solve: impl Fn(&mut Frames, &Leeway),
) {
    let measure = |motion: &Frames, frames: Range<usize>| depths(target, sides, motion, frames, leeway.bulk, has_floor);
    let (count, step) = (motion.frame_count(), motion.step());
    let (mut depths, deep) = (measure(motion, 0..count), DEEP * target.shape().height(&target.rest_model));
    for detour in DETOURS {
        let mut crossings = vec![0.0; count];
        let is_deep: Vec<bool> = depths.iter().map(|&depth| depth > deep).collect();
        runs(&is_deep)
            .filter(|run| run.len() as f32 * step < LONGEST_CROSSING)
            .for_each(|run| crossings[run].fill(1.0));
        if !crossings.contains(&1.0) {
            return;
        }
        let shares = eased(&crossings, LEAD / step, leeway.is_cyclic);
        // A loop's two ends must choose alike.
        let is_near: Vec<bool> = shares.iter().map(|&share| share > 0.0 || leeway.is_cyclic).collect();
        let leeway = Leeway { detour, stretches: runs(&is_near).collect(), ..leeway.clone() };

        let mut tried = motion.clone();
        solve(&mut tried, &leeway);
        for frames in leeway.stretches {
            for frame in frames.clone().filter(|&frame| shares[frame] < 1.0 - WHOLE) {
                let bones = tried.pose_mut(frame).iter_mut().zip(motion.pose(frame).iter());
                let share = crate::smoothstep(0.0, 1.0 - WHOLE, shares[frame]);
                bones.filter(|(tried, own)| *tried != *own).for_each(|(tried, own)| *tried = own.lerp(*tried, share));
            }
            let left = measure(&tried, frames.clone());
            if badness(&left) < badness(&depths[frames.clone()]) {
                depths[frames.clone()].copy_from_slice(&left);
                frames.for_each(|frame| motion.pose_mut(frame).clone_from(tried.pose(frame)));
            }
        }
    }
}

/// The deepest frames all but decide it.
fn badness(depths: &[f32]) -> f32 {
    depths.iter().map(|depth| depth.powi(6)).sum()
}

/// For each of the `frames`, how many metres a forearm or a hand is in the body or the floor.
fn depths(target: &Rig, sides: &[Side], motion: &Frames, frames: Range<usize>, bulk: f32, has_floor: bool) -> Vec<f32> {
    let (shape, mut model) = (target.shape(), ModelPose::default());
    let regions = sides.iter().flat_map(|&side| [Region::Forearm(side), Region::Hand(side)]);
    let in_frame = |frame: usize| {
        pose::local_to_model(target.skeleton(), motion.pose(frame), &mut model);
        let (body, mut deepest) = (shape.posed(&model, bulk), 0.0f32);
        for piece in regions.clone().flat_map(|region| shape.pieces(region)) {
            deepest = body.gaps(piece, &model, 0.0).map(|(_, gap, _)| -gap).fold(deepest, f32::max);
            if has_floor {
                deepest = deepest.max(FLOOR_SHOWS * (shape.floor - piece.lowest_in(&model, shape.floor)));
            }
        }
        deepest
    };
    frames.map(in_frame).collect()
}

#[cfg(test)]
mod tests {
    use glam::{Quat, Vec3};

    use super::*;
    use crate::goals::Movers;
    use crate::{Bone, Role, Skeleton, Transform};

    /// Radians by which the left arm is lowered from a T-pose.
    const CLEAR: f32 = 0.5;
    const THROUGH_THE_TRUNK: f32 = 2.0;

    fn stick_figure() -> Rig {
        let mut joints = vec![(Role::Hips, None, Vec3::Y * 0.95), (Role::Head, Some(0), Vec3::Y * 0.6)];
        for side in Side::BOTH {
            let (out, first) = (Vec3::X * side.sign(), joints.len());
            joints.extend([
                (Role::UpperArm(side), Some(0), out * 0.18 + Vec3::Y * 0.48),
                (Role::LowerArm(side), Some(first), out * 0.28),
                (Role::Hand(side), Some(first + 1), out * 0.26),
                (Role::UpperLeg(side), Some(0), out * 0.1),
                (Role::LowerLeg(side), Some(first + 3), Vec3::NEG_Y * 0.44),
                (Role::Foot(side), Some(first + 4), Vec3::NEG_Y * 0.43),
            ]);
        }
        let bones = joints.into_iter().map(|(role, parent, translation)| Bone {
            name: role.to_string(),
            parent,
            rest: Transform { translation, ..Transform::IDENTITY },
        });
        Rig::new(Skeleton::new(bones.collect(), Transform::IDENTITY).unwrap()).unwrap()
    }

    /// Of 3 s with the arm in the trunk in the frames of `overlap`, those in which it is still, if every detour holds
    /// the arm at that `angle`.
    fn left_in_the_trunk(overlap: Range<usize>, angle: f32) -> Vec<usize> {
        let rig = stick_figure();
        let lower = |motion: &mut Frames, frames: Range<usize>, angle: f32| {
            let arm = rig.arm(Side::Left).upper;
            frames.for_each(|frame| motion.pose_mut(frame)[arm].rotation = Quat::from_rotation_z(-angle));
        };
        let mut motion = Frames::holding(rig.rest_local(), 91, 3.0);
        lower(&mut motion, overlap, THROUGH_THE_TRUNK);
        take_detours(&rig, &[Side::Left], &mut motion, &Leeway::new(Movers::Arms, false), true, |motion, leeway| {
            leeway.stretches.iter().for_each(|frames| lower(motion, frames.clone(), angle));
        });
        let depths = depths(&rig, &[Side::Left], &motion, 0..91, 1.0, true);
        (0..91).filter(|&frame| depths[frame] > 0.0).collect()
    }

    #[test]
    fn a_crossing_takes_a_detour_that_is_better_and_none_that_is_worse() {
        assert_eq!(left_in_the_trunk(44..47, CLEAR), [0; 0]);
        assert_eq!(left_in_the_trunk(44..47, THROUGH_THE_TRUNK), [44, 45, 46]);
    }

    #[test]
    fn a_lasting_lack_of_room_takes_none() {
        assert_eq!(left_in_the_trunk(30..60, CLEAR), Vec::from_iter(30..60));
    }
}
