//! Transitions that switch clips at once, and let the difference in pose and in velocity die away.
//!
//! Those differences follow from what played on either side of the switch, so a [`Transition`] stores only that, and a
//! saved state stays small. Transitions that overlap add up.

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};
use understudy_motion::pose::{LocalPose, Rigid};
use understudy_motion::rotation_vector;

use crate::playing::{Playing, Repertoire};

/// The time over which velocities are measured.
const MOMENT: f32 = 1.0 / 60.0;
/// A game that switches more often than this in one transition's time loses the oldest.
const MOST_AT_ONCE: usize = 8;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Inertia(Vec<Transition>);

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Transition {
    from: Playing,
    to: Playing,
    elapsed: f32,
    duration: f32,
    /// By bone. It is empty until it is needed.
    #[serde(skip)]
    gaps: Vec<Gap>,
}

/// What takes a bone of the new pose to the old, and how fast that changes.
#[derive(Clone, Copy, Debug)]
struct Gap {
    turn: [Vec3; 2],
    shift: [Vec3; 2],
}

impl Inertia {
    pub(crate) fn switch(&mut self, from: Playing, to: Playing, duration: f32) {
        self.0.drain(..self.0.len().saturating_sub(MOST_AT_ONCE - 1));
        self.0.extend((duration > 0.0).then_some(Transition { from, to, elapsed: 0.0, duration, gaps: Vec::new() }));
    }

    pub(crate) fn advance(&mut self, seconds: f32) {
        self.0.iter_mut().for_each(|transition| transition.elapsed += seconds);
        self.0.retain(|transition| transition.elapsed < transition.duration);
    }

    pub(crate) fn is_at_rest(&self) -> bool {
        self.0.is_empty()
    }

    /// All that its transitions are between.
    pub(crate) fn ends(&self) -> impl Iterator<Item = &Playing> {
        self.0.iter().flat_map(|transition| [&transition.from, &transition.to])
    }

    pub(crate) fn apply(&mut self, repertoire: &Repertoire, pose: &mut LocalPose) {
        for Transition { from, to, elapsed, duration, gaps } in self.0.iter_mut().rev() {
            if gaps.is_empty() {
                *gaps = measure([from, to].map(|playing| repertoire.pose_and_next(playing, MOMENT)));
            }
            // The quintic that leaves with the gap's velocity, and arrives with no velocity or acceleration.
            let (done, left) = (*elapsed / *duration, 1.0 - *elapsed / *duration);
            let of_gap = left.powi(3) * (1.0 + 3.0 * done + 6.0 * done * done);
            let of_velocity = left.powi(3) * (1.0 + 3.0 * done) * *elapsed;
            let remaining = |[gap, velocity]: [Vec3; 2]| gap * of_gap + velocity * of_velocity;
            for (bone, gap) in pose.iter_mut().zip(gaps.iter()) {
                bone.rotation = Quat::from_scaled_axis(remaining(gap.turn)) * bone.rotation;
                bone.position += remaining(gap.shift);
            }
        }
    }
}

fn measure([[old, old_next], [new, new_next]]: [[LocalPose; 2]; 2]) -> Vec<Gap> {
    let turn = |to: Rigid, from: Rigid| rotation_vector(to.rotation * from.rotation.conjugate());
    let shift = |to: Rigid, from: Rigid| to.position - from.position;
    let gap = |bone: usize| {
        let with_rate = |difference: &dyn Fn(Rigid, Rigid) -> Vec3| {
            let rate = (difference(old_next[bone], old[bone]) - difference(new_next[bone], new[bone])) / MOMENT;
            [difference(old[bone], new[bone]), rate]
        };
        Gap { turn: with_rate(&turn), shift: with_rate(&shift) }
    };
    (0..old.len()).map(gap).collect()
}
