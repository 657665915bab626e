//! Moving joints until points of the body meet their goals, solved over time and not frame by frame.
//!
//! Frame-by-frame IK takes the knee's angle from the distance to the goal, and near a straight leg a millimetre of
//! distance is degrees of knee: that is the pop. Here the change of angle is itself an unknown, and is asked to be
//! small and smooth. Where it cannot give enough, the pelvis does. Easing in and out of a contact follows from the
//! same smoothness. The idea is Gleicher's (Retargetting Motion to New Characters, 1998).
//!
//! What may move is a table of joint freedoms, with three unknowns each. What is wanted is a list of [`Goal`]s. An
//! equation ties together only unknowns of neighbouring frames, so the system is banded, and its cost is linear in time.

mod freedom;
mod goal;
mod problem;
mod window;

pub use self::goal::{Demand, Goal, Obstacle, Point, Wanted};
use self::problem::Problem;
use self::window::Window;
use crate::Rig;
use crate::pose::Frames;

/// Long takes are solved in windows of this many frames, which bounds memory.
const WINDOW: usize = 1024;
/// Seconds solved beyond each end of a window. A goal has no effect from further away.
const MARGIN: f32 = 0.7;

/// Changes `motion` to meet `goals` as well as small, smooth changes can. Only joints that carry some goal's point move.
///
/// `motion` and the goals' bones are those of `rig`, whose limbs hang together. If it `is_cyclic`, its last frame is its
/// first again.
pub fn meet(goals: &[Goal], rig: &Rig, motion: &mut Frames, is_cyclic: bool) {
    let Some(problem) = Problem::new(goals, rig, motion) else { return };
    let (count, step) = (motion.frame_count(), motion.step());
    let margin = (MARGIN / step).ceil() as usize;
    for start in (0..count).step_by(WINDOW) {
        let kept = start..count.min(start + WINDOW);
        // A loop's margins wrap round.
        let (lead, frames) = if is_cyclic {
            let (period, length) = (count - 1, kept.len() + 2 * margin);
            (margin, (start + period - margin % period..).take(length).map(|frame| frame % period).collect())
        } else {
            (margin.min(start), (start.saturating_sub(margin)..count.min(kept.end + margin)).collect())
        };
        let changes = Window { problem: &problem, frames, step }.solve();
        for (frame, changes) in kept.zip(changes.chunks_exact(problem.freedoms.len()).skip(lead)) {
            for (joint, &change) in problem.frames[frame].joints.iter().zip(changes) {
                joint.apply(change, rig, motion.pose_mut(frame));
            }
        }
    }
}
