//! The goals that make the target's hands and feet touch as the source's do. Lengths are in leg lengths.
//!
//! A planted point follows the source's, scaled, at a fixed distance. It is not nailed to one spot, so one rule
//! serves travelling clips, in-place clips and a foot that the animator let creep.

use glam::Vec3;

use super::detect::{Contacts, DOWN, HAND_DOWN, NEAR_FLOOR, Trace};
use crate::goals::{self, Demand, Goal, Leeway, Movers, Point, Wanted};
use crate::pose::Frames;
use crate::statistics::runs;
use crate::transform::smoothstep;
use crate::{Options, Rig, Side};

/// How much a miss counts, against one radian of change in a joint.
const FOOT_WEIGHT: f32 = 120.0;
/// Hands count for less: one that cannot reach should not drag the body after it.
const HAND_WEIGHT: f32 = 25.0;
/// Wrists nearer than this have their hands touching.
const HANDS_MEET: f32 = 0.22;
/// A hand's goal fades in from this many times the distance at which it touches, so that it does not snap.
const APPROACH: f32 = 1.8;

impl Contacts {
    /// By the joints alone. `motion` is the target's, as it was transferred.
    pub(crate) fn hold(&self, target: &Rig, motion: &mut Frames, options: &Options) {
        let mut goals = if options.foot_contacts { self.foot_goals(target, motion) } else { Vec::new() };
        if options.hand_contacts {
            goals.extend(self.meeting_hand_goals(target));
            goals.extend(self.floor_hand_goals(target, motion, Vec3::ONE));
        }
        goals::meet(&goals, target, motion, &Leeway::new(Movers::Limbs, self.is_cyclic));
    }

    pub(super) fn foot_goals(&self, target: &Rig, motion: &Frames) -> Vec<Goal<'static>> {
        let mut goals = Vec::new();
        for (side, [heel, ball]) in Side::BOTH.into_iter().zip(&self.feet) {
            let (ankle, sole) = (target.leg(side).end, target.sole(side));
            let feet: Vec<_> = motion.poses().map(|pose| target.model_of(pose, ankle)).collect();
            let [heel_misses, ball_misses] = [(heel, sole[0]), (ball, sole[1])].map(|(trace, rest)| {
                let in_foot = target.rest_model[ankle].inverse().apply(rest);
                let lifted = feet.iter().map(|foot| (foot.apply(in_foot) - Vec3::Y * rest.y) / target.leg_length);
                trace.path.iter().zip(lifted).map(|(wanted, got)| wanted - got).collect::<Vec<_>>()
            });
            let anchors = anchor(&[(ball, &ball_misses), (heel, &heel_misses)], self.is_cyclic);
            let places = anchors.into_iter().enumerate().map(|(frame, anchor)| {
                let [heel_lift, ball_lift] = [heel, ball].map(|trace| trace.path[frame].y - self.floor_lift);
                // The ball sets the height unless the foot is clearly on its heel.
                let on_heel = smoothstep(0.0, DOWN, ball_lift - heel_lift.max(DOWN));
                let rise = ball_misses[frame].lerp(heel_misses[frame], on_heel).y;
                // Height matters a little before and after a contact too, or a longer foot would stub the floor.
                let nearness = smoothstep(NEAR_FLOOR, DOWN, heel_lift.min(ball_lift)).powi(3);
                let (shift, weight) = pull(anchor, rise, nearness);
                Wanted { value: feet[frame].position + shift * target.leg_length, weight: weight * FOOT_WEIGHT }
            });
            goals.extend(over_intervals(ankle, places.collect(), |places| Demand::At { places }));
        }
        goals
    }

    fn meeting_hand_goals(&self, target: &Rig) -> Vec<Goal<'static>> {
        let hands = Side::BOTH.map(|side| target.arm(side).end);
        let [left, right] = &self.wrists;
        let gaps = left.path.iter().zip(&right.path).map(|(left, right)| Wanted {
            value: (left - right) * target.leg_length,
            weight: Vec3::splat(hands_meet(left.distance(*right)) * HAND_WEIGHT),
        });
        over_intervals(hands[0], gaps.collect(), |gaps| Demand::Apart { from: Point::joint(hands[1]), gaps })
    }

    /// `axes` has 1 for each along which a wrist is held.
    fn floor_hand_goals(&self, target: &Rig, motion: &Frames, axes: Vec3) -> Vec<Goal<'static>> {
        let comes_near = |wrist: &Trace| wrist.path.iter().any(|at| nearness(at.y, HAND_DOWN) > 0.0);
        let wrists = Side::BOTH.into_iter().zip(&self.wrists).filter(|it| comes_near(it.1));
        let goals = wrists.flat_map(|(side, wrist)| {
            self.wrist_goals(target, motion, side, wrist, |frame, anchor, miss| {
                let (shift, weight) = pull(anchor, miss.y, nearness(wrist.path[frame].y, HAND_DOWN));
                (shift, weight * axes)
            })
        });
        goals.collect()
    }

    /// For hands that are planted on the floor, where their skin will set their height, or on a rung or a ledge.
    pub(super) fn planted_hand_goals(&self, target: &Rig, motion: &Frames) -> Vec<Goal<'static>> {
        let mut goals = self.floor_hand_goals(target, motion, Vec3::new(1.0, 0.0, 1.0));
        for (side, wrist) in Side::BOTH.into_iter().zip(&self.handholds).filter(|it| it.1.planted.contains(&true)) {
            let held = |_, anchor: Option<Vec3>, _| anchor.map_or((Vec3::ZERO, Vec3::ZERO), |shift| (shift, Vec3::ONE));
            goals.extend(self.wrist_goals(target, motion, side, wrist, held));
        }
        goals
    }

    /// `ask` is given a frame, the wrist's [`anchor`] and its miss of the source's, and answers as [`pull`] does.
    fn wrist_goals(
        &self,
        target: &Rig,
        motion: &Frames,
        side: Side,
        wrist: &Trace,
        ask: impl Fn(usize, Option<Vec3>, Vec3) -> (Vec3, Vec3),
    ) -> Vec<Goal<'static>> {
        let hand = target.arm(side).end;
        let got: Vec<Vec3> = motion.poses().map(|pose| target.model_of(pose, hand).position).collect();
        let misses: Vec<Vec3> =
            wrist.path.iter().zip(&got).map(|(wanted, got)| wanted - got / target.leg_length).collect();
        let places = anchor(&[(wrist, &misses)], self.is_cyclic).into_iter().enumerate().map(|(frame, anchor)| {
            let (shift, weight) = ask(frame, anchor, misses[frame]);
            Wanted { value: got[frame] + shift * target.leg_length, weight: weight * HAND_WEIGHT }
        });
        over_intervals(hand, places.collect(), |places| Demand::At { places })
    }
}

/// From 0 to 1, for wrists that are so far apart.
pub(super) fn hands_meet(distance: f32) -> f32 {
    nearness(distance, HANDS_MEET)
}

fn nearness(distance: f32, touching: f32) -> f32 {
    smoothstep(APPROACH * touching, touching, distance).powi(3)
}

/// A shift, and how much each axis of it counts, from 0 to 1. A point that is not planted is only pulled up or down.
fn pull(anchor: Option<Vec3>, rise: f32, nearness: f32) -> (Vec3, Vec3) {
    anchor.map_or((Vec3::Y * rise, Vec3::Y * nearness), |anchor| (anchor.with_y(rise), Vec3::ONE))
}

/// A goal on `bone`'s joint for each run of frames in which something is wanted of it.
pub(super) fn over_intervals<'a>(
    bone: usize,
    by_frame: Vec<Wanted>,
    demand: impl Fn(Vec<Wanted>) -> Demand<'a>,
) -> Vec<Goal<'a>> {
    let counts: Vec<bool> = by_frame.iter().map(|wanted| wanted.weight != Vec3::ZERO).collect();
    runs(&counts)
        .map(|frames| Goal { point: Point::joint(bone), demand: demand(by_frame[frames.clone()].to_vec()), frames })
        .collect()
}

/// By frame, the shift that keeps a planted hand or foot from drifting; None while it is free.
///
/// Each of `pivots` is a source point and the target's miss of it. The first that is planted is the one held, so a
/// foot can roll from heel to ball. Each stance is then centred on where the foot would have been anyway.
fn anchor(pivots: &[(&Trace, &[Vec3])], is_cyclic: bool) -> Vec<Option<Vec3>> {
    let last = pivots[0].1.len() - 1;
    // A stance may run over a loop's seam, so a loop is laid out three times and the middle one kept.
    let laps = if is_cyclic { 3 } else { 1 };
    let drift = |frame: usize| {
        let (_, misses) = pivots.iter().find(|(point, _)| point.planted[frame])?;
        Some(misses[frame] - misses[frame - 1])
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
