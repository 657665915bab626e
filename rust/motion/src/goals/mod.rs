//! Moving joints until points of the body meet their goals, solved over time and not frame by frame.
//!
//! Frame-by-frame IK takes the knee's angle from the distance to the goal, and near a straight leg a millimetre of
//! distance is degrees of knee: that is the pop. Here the change of angle is itself an unknown, and is asked to be
//! small and smooth. Where it cannot give enough, the pelvis does. Easing in and out of a contact follows from the
//! same smoothness. The idea is Gleicher's (Retargetting Motion to New Characters, 1998).
//!
//! What may move is a table of joint freedoms, with a few unknowns each. What is wanted is a list of [`Goal`]s. An
//! equation ties together only unknowns of neighbouring frames, so the system is banded, and its cost is linear in time.

mod carried;
mod equations;
mod freedom;
mod goal;
mod limb;
mod problem;
mod swivel;
mod window;

use std::ops::Range;

use glam::Vec4;

pub use self::freedom::Movers;
pub use self::goal::{Demand, Gap, Goal, Obstacle, Point, Wanted};
use self::problem::Problem;
use self::window::Window;
use crate::pose::{Frames, LocalPose};
use crate::{Rig, cores};

/// Long takes are solved in windows of this many frames, which bounds memory.
const WINDOW: usize = 1024;
/// Seconds solved beyond each end of a window. A goal has no effect from further away.
const MARGIN: f32 = 0.7;
/// Damped steps reach less far.
const MARGIN_FOR_ARMS: f32 = 0.4;

/// How a motion may be changed.
#[derive(Clone, Debug)]
pub struct Leeway {
    pub movers: Movers,
    /// Whether the last frame is the first one again.
    pub is_cyclic: bool,
    /// What the thickness of the body is multiplied by, where that is an obstacle.
    pub bulk: f32,
    /// Left and right, by frame: the share of its forearm's turn that a hand makes too. Where none is given, it keeps
    /// its rotation.
    pub hands_follow: [Vec<f32>; 2],
    /// How far flesh that is in the body leans off the nearest way out, as a tangent for each leg length of depth. It
    /// leaves a leg towards the chest, and the trunk or the head towards its own side.
    pub detour: f32,
    /// The frames that may change, in order. If it is empty, all may.
    pub stretches: Vec<Range<usize>>,
}

impl Leeway {
    pub fn new(movers: Movers, is_cyclic: bool) -> Self {
        Self { movers, is_cyclic, bulk: 1.0, hands_follow: Default::default(), detour: 0.0, stretches: Vec::new() }
    }
}

/// Changes `motion` to meet `goals` as well as small, smooth changes can. Only joints that carry some goal's point move.
///
/// `motion` and the goals' bones are those of `rig`, whose limbs hang together.
pub fn meet(goals: &[Goal], rig: &Rig, motion: &mut Frames, leeway: &Leeway) {
    let Some(problem) = Problem::new(goals, rig, leeway) else { return };
    let (count, step) = (motion.frame_count(), motion.step());
    let seconds = if leeway.movers == Movers::Arms { MARGIN_FOR_ARMS } else { MARGIN };
    let (margin, goals_by_frame) = ((seconds / step).ceil() as usize, problem.goals_by_frame(count));
    let solve = |motion: &Frames, kept: Range<usize>| -> Vec<LocalPose> {
        // A loop's margins wrap round.
        let (lead, length, frames): (_, _, Vec<usize>) = if leeway.is_cyclic {
            let (period, length) = (count - 1, kept.len() + 2 * margin);
            let wrapped = (kept.start + period - margin % period..).map(|frame| frame % period);
            (margin, length, wrapped.take(length.min(period)).collect())
        } else {
            let frames = kept.start.saturating_sub(margin)..count.min(kept.end + margin);
            (margin.min(kept.start), frames.len(), frames.collect())
        };
        let frames = problem.lay_out(motion, &frames, &goals_by_frame);
        let changes = Window { problem: &problem, frames: &frames, length, lead, step }.solve().unwrap_or_default();
        let solved = frames.iter().cycle().zip(changes.iter().cycle()).skip(lead);
        let poses = kept.zip(solved).map(|(index, (frame, changes))| {
            let mut pose = motion.pose(index).clone();
            let moved = frame.joints.iter().zip(changes).filter(|(_, change)| **change != Vec4::ZERO);
            moved.for_each(|(joint, &change)| joint.apply(change, rig, &mut pose));
            pose
        });
        poses.collect()
    };

    let mut held_back = Vec::new();
    for stretch in leeway.stretches.iter().cloned().chain(leeway.stretches.is_empty().then_some(0..count)) {
        let windows: Vec<_> = stretch.clone().step_by(WINDOW).map(|it| it..stretch.end.min(it + WINDOW)).collect();
        for at_once in windows.chunks(cores::threads_for(stretch.len())) {
            let solved = cores::map(stretch.len(), at_once.iter().cloned(), |kept| solve(motion, kept));
            for (kept, poses) in at_once.iter().zip(solved) {
                for (index, pose) in kept.clone().zip(poses) {
                    // The windows beside this one have yet to see these frames as they were.
                    if index <= margin + 1 || index + margin + 1 >= kept.start + WINDOW {
                        held_back.push((index, pose));
                    } else {
                        motion.pose_mut(index).copy_from_slice(&pose);
                    }
                }
            }
        }
    }
    held_back.into_iter().for_each(|(index, pose)| motion.pose_mut(index).copy_from_slice(&pose));
}
