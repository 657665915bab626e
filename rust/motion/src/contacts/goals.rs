//! How far the target's hands and feet must move to touch as the source's do. Lengths are in leg lengths.
//!
//! A planted point follows the source's, scaled, at a fixed distance. It is not nailed to one spot, so one rule
//! serves travelling clips, in-place clips and a foot that the animator let creep.

use glam::Vec3;

use super::detect::{Contacts, DOWN, HAND_DOWN, Point};
use super::runs;
use crate::motion::Motion;
use crate::rig::Limb;
use crate::transform::{level, smoothstep};
use crate::{Rig, Side};

/// How much a miss counts, against one radian of change in a joint.
const FOOT_WEIGHT: f32 = 120.0;
/// Hands count for less: one that cannot reach should not drag the body after it.
const HAND_WEIGHT: f32 = 25.0;
/// Wrists nearer than this have their hands touching.
const HANDS_MEET: f32 = 0.22;

/// A wish for a hand or foot to move, in one frame.
#[derive(Clone, Copy, Default)]
pub(super) struct Pull {
    pub shift: Vec3,
    /// By axis. Zero leaves that axis free.
    pub weight: Vec3,
}

pub(super) struct Goal {
    /// An index into [`Goals::limbs`].
    pub limb: usize,
    /// If set, the pull is on the gap from this other limb's end.
    pub relative_to: Option<usize>,
    pub pulls: Vec<Pull>,
}

#[derive(Default)]
pub(super) struct Goals {
    pub limbs: Vec<Limb>,
    pub goals: Vec<Goal>,
}

impl Goals {
    pub(super) fn add_feet(&mut self, contacts: &Contacts, target: &Rig, motion: &Motion) {
        for (side, [heel, ball]) in Side::BOTH.into_iter().zip(&contacts.feet) {
            let (leg, sole) = (target.leg(side), target.sole(side));
            let in_foot = sole.map(|point| target.rest_model[leg.end].inverse().apply(point));
            let (mut heel_misses, mut ball_misses) = (Vec::new(), Vec::new());
            for (frame, pose) in motion.poses().enumerate() {
                let foot = target.model_of(pose, leg.end);
                let lifted = |point: usize| (foot.apply(in_foot[point]) - Vec3::Y * sole[point].y) / target.leg_length;
                heel_misses.push(heel.path[frame] - lifted(0));
                ball_misses.push(ball.path[frame] - lifted(1));
            }

            let anchors = anchor(&[(ball, &ball_misses), (heel, &heel_misses)], contacts.is_cyclic);
            let pulls = anchors.into_iter().enumerate().map(|(frame, anchor)| {
                let [heel_lift, ball_lift] = [heel, ball].map(|point| point.path[frame].y - contacts.floor_lift);
                // The ball sets the height unless the foot is clearly on its heel.
                let on_heel = smoothstep(0.0, DOWN, ball_lift - heel_lift.max(DOWN));
                let rise = ball_misses[frame].lerp(heel_misses[frame], on_heel).y;
                // Height matters a little before and after a contact too, or a longer foot would stub the floor.
                let nearness = smoothstep(4.0 * DOWN, DOWN, heel_lift.min(ball_lift)).powi(3);
                Pull::new(anchor, rise, nearness, FOOT_WEIGHT)
            });
            self.goals.push(Goal { limb: self.limbs.len(), relative_to: None, pulls: pulls.collect() });
            self.limbs.push(leg);
        }
    }

    pub(super) fn add_hands(&mut self, contacts: &Contacts, target: &Rig, motion: &Motion) {
        let [left, right] = &contacts.wrists;
        let nearness = |distance: f32, touching: f32| smoothstep(1.8 * touching, touching, distance).powi(3);
        let meeting: Vec<f32> =
            left.path.iter().zip(&right.path).map(|(l, r)| nearness(l.distance(*r), HANDS_MEET)).collect();
        let mut heights = left.path.iter().chain(&right.path).map(|at| at.y);
        if meeting.iter().all(|&near| near == 0.0) && heights.all(|height| nearness(height, HAND_DOWN) == 0.0) {
            return;
        }

        let first = self.limbs.len();
        let [left_misses, right_misses] = [(Side::Left, left), (Side::Right, right)].map(|(side, wrist)| {
            let arm = target.arm(side);
            let places = motion.poses().map(|pose| target.model_of(pose, arm.end).position / target.leg_length);
            let misses: Vec<Vec3> = wrist.path.iter().zip(places).map(|(wanted, got)| wanted - got).collect();
            let anchors = anchor(&[(wrist, &misses)], contacts.is_cyclic).into_iter().enumerate();
            let pulls = anchors.map(|(frame, anchor)| {
                Pull::new(anchor, misses[frame].y, nearness(wrist.path[frame].y, HAND_DOWN), HAND_WEIGHT)
            });
            self.goals.push(Goal { limb: self.limbs.len(), relative_to: None, pulls: pulls.collect() });
            self.limbs.push(arm);
            misses
        });
        let gaps = left_misses.iter().zip(right_misses).zip(meeting);
        let pulls =
            gaps.map(|((left, right), near)| Pull { shift: left - right, weight: Vec3::splat(near * HAND_WEIGHT) });
        self.goals.push(Goal { limb: first, relative_to: Some(first + 1), pulls: pulls.collect() });
    }
}

impl Pull {
    fn new(anchor: Option<Vec3>, rise: f32, nearness: f32, weight: f32) -> Self {
        match anchor {
            Some(anchor) => Self { shift: anchor.with_y(rise), weight: Vec3::splat(weight) },
            None => Self { shift: Vec3::Y * rise, weight: Vec3::Y * nearness * weight },
        }
    }
}

/// By frame, the shift along the floor that keeps a planted hand or foot from drifting; None while it is free.
///
/// Each of `pivots` is a source point and the target's miss of it. The first that is planted is the one held, so a
/// foot can roll from heel to ball. Each stance is then centred on where the foot would have been anyway.
fn anchor(pivots: &[(&Point, &[Vec3])], is_cyclic: bool) -> Vec<Option<Vec3>> {
    let last = pivots[0].1.len() - 1;
    // A stance may run over a loop's seam, so a loop is laid out three times and the middle one kept.
    let laps = if is_cyclic { 3 } else { 1 };
    let drift = |frame: usize| {
        let (_, misses) = pivots.iter().find(|(point, _)| point.planted[frame])?;
        Some(level(misses[frame] - misses[frame - 1]))
    };
    let drifts: Vec<Option<Vec3>> = (0..laps).flat_map(|_| (1..=last).map(drift)).collect();
    let mut anchors = vec![None; drifts.len() + 1];
    for stance in runs(&drifts.iter().map(Option::is_some).collect::<Vec<_>>()) {
        let mut shifts = vec![Vec3::ZERO];
        for drift in drifts[stance.clone()].iter().flatten() {
            shifts.push(shifts[shifts.len() - 1] + drift);
        }
        let mean = shifts.iter().sum::<Vec3>() / shifts.len() as f32;
        anchors[stance.start..].iter_mut().zip(shifts).for_each(|(anchor, shift)| *anchor = Some(shift - mean));
    }
    anchors[laps / 2 * last..][..=last].to_vec()
}
