//! When the source's feet and hands are down. Lengths are in leg lengths, so that they suit a body of any size.

use glam::Vec3;

use crate::pose::Frames;
use crate::statistics::{median, runs};
use crate::transform::project_onto_floor;
use crate::{Footfall, Repair, Rig, Side, Stance};

/// A heel or ball lifted less than this is on the floor.
pub(super) const DOWN: f32 = 0.025;
/// A foot this near the floor is about to land. A clip whose feet come no lower floats by mistake, and is not in the air.
pub(super) const NEAR_FLOOR: f32 = 4.0 * DOWN;
/// A wrist lower than this has its hand on the floor.
pub(super) const HAND_DOWN: f32 = 0.13;
/// A point that is down and slower than this over the floor, per second, is planted. A faster one slides on purpose.
const CREEP: f32 = 0.25;
/// Per second. Planted feet that glide slower than this are creeping, and are on no belt.
const SLOWEST_BELT: f32 = CREEP / 2.0;
/// A point slower than this, per second, for [`RESTING`] seconds is on something, at whatever height: a stair, or a footrest.
const STILL: f32 = 0.04;
const RESTING: f32 = 0.2;
/// On a climb, every foot and hand that all but stops for this many seconds is on a step or a rung.
const STEPPING: f32 = 0.1;
/// A hand that stays put while the hips go this far holds on to something.
const HANGS_ON: f32 = 0.15;
/// A joint this far below the floor shows that there is none: the source swims, or hangs.
const SUNK: f32 = 0.12;
/// Seconds with both feet planted that make a stand, and not just a step's double support.
const STANDING: f32 = 0.4;
/// Planted feet that glide further than this in all are on a belt, whatever else they do.
const LONG_BELT: f32 = 1.0;
/// Seconds. A body whose feet are off the floor for longer is not in mid-stride, but lying or sitting.
const LONGEST_FLIGHT: f32 = 0.5;

/// One point of the source's body, by frame.
#[derive(Clone, Debug, Default)]
pub(super) struct Trace {
    /// For a heel or a ball, Y is its lift from where it rests.
    pub path: Vec<Vec3>,
    /// Whether it held its place on the way from the frame before.
    pub planted: Vec<bool>,
}

#[derive(Clone, Debug)]
pub(crate) struct Contacts {
    /// Left and right; heel and ball.
    pub(super) feet: [[Trace; 2]; 2],
    pub(super) wrists: [Trace; 2],
    /// The same paths, planted where a hand holds on to something above the floor.
    pub(super) handholds: [Trace; 2],
    /// The lift at which the clip's feet meet its floor: above zero if the whole clip floats.
    pub(super) floor_lift: f32,
    /// An in-place walk is a walk on a moving belt. This is the belt's velocity.
    pub floor_velocity: Vec3,
    /// Whether the last frame is the first one again.
    pub is_cyclic: bool,
    /// Whether the character ends on another level than it began on.
    pub climbs: bool,
    /// False for a swim or a climb.
    pub has_floor: bool,
    step: f32,
}

impl Contacts {
    pub(crate) fn find(rig: &Rig, motion: &Frames, is_cyclic: bool, climbs: bool, repairs: &mut Vec<Repair>) -> Self {
        let (mut feet, mut wrists) = <([[Trace; 2]; 2], [Trace; 2])>::default();
        let sides = Side::BOTH.map(|side| (rig.leg(side).end, rig.sole(side), rig.arm(side).end));
        let (mut model, mut hips, mut has_floor) = (rig.rest_model.clone(), Vec::new(), true);
        let joints: Vec<usize> = rig.humanoid().roles().filter(|it| it.0.is_required()).map(|it| it.1).collect();
        for pose in motion.poses() {
            rig.pose_body(pose, &mut model);
            has_floor &= joints.iter().all(|&joint| model[joint].position.y > -SUNK * rig.leg_length);
            hips.push(model[rig.hips()].position / rig.leg_length);
            for ((foot, wrist), (ankle, sole, hand)) in feet.iter_mut().zip(&mut wrists).zip(sides) {
                for (point, rest) in foot.iter_mut().zip(sole) {
                    point.path.push((rig.carry(&model, ankle, rest) - Vec3::Y * rest.y) / rig.leg_length);
                }
                wrist.path.push(model[hand].position / rig.leg_length);
            }
        }
        repairs.extend(keep_out_of_the_floor(&mut feet, rig.leg_length));
        let lowest = feet.iter().flatten().flat_map(|point| &point.path).map(|at| at.y).fold(f32::MAX, f32::min);
        let floor_lift = if lowest < NEAR_FLOOR { lowest.max(0.0) } else { 0.0 };
        let (handholds, step) = (wrists.clone(), motion.step());
        let mut contacts = Self {
            feet,
            wrists,
            handholds,
            floor_lift,
            floor_velocity: Vec3::ZERO,
            is_cyclic,
            climbs,
            has_floor: has_floor && !climbs,
            step,
        };
        contacts.mark_planted();
        contacts.mark_handholds(&hips);
        contacts
    }

    /// The frames into which a point has not moved, by runs that are long enough to be a rest.
    fn rests(path: &[Vec3], step: f32, climbs: bool) -> Vec<std::ops::Range<usize>> {
        let (speed, seconds) = if climbs { (CREEP, STEPPING) } else { (STILL, RESTING) };
        let still: Vec<bool> = path.windows(2).map(|pair| pair[0].distance(pair[1]) < speed * step).collect();
        runs(&still).filter(|run| run.len() as f32 * step >= seconds).map(|run| run.start + 1..run.end + 1).collect()
    }

    fn mark_handholds(&mut self, hips: &[Vec3]) {
        for wrist in &mut self.handholds {
            wrist.planted = vec![false; hips.len()];
            for rest in Self::rests(&wrist.path, self.step, self.climbs) {
                let bears_weight = hips[rest.clone()].iter().any(|now| now.distance(hips[rest.start - 1]) > HANGS_ON);
                if (self.climbs || bears_weight) && wrist.path[rest.start].y.abs() > HAND_DOWN {
                    wrist.planted[rest].fill(true);
                }
            }
        }
    }

    fn mark_planted(&mut self) {
        let (step, down, climbs) = (self.step, self.floor_lift + DOWN, self.climbs);
        let frames = self.wrists[0].path.len();
        // The velocity into a frame of a point that was down all the way.
        let gliding = |point: &Trace, frame: usize, down: f32| {
            let (from, to) = (point.path[frame.checked_sub(1)?], point.path[frame]);
            (from.y < down && to.y < down && !climbs).then(|| project_onto_floor(to - from) / step)
        };
        let belt = |range: std::ops::Range<usize>| {
            median_on_floor(
                range.flat_map(|frame| self.feet.iter().flatten().filter_map(move |point| gliding(point, frame, down))),
            )
        };
        let overall = belt(0..frames);
        // An in-place clip that starts or stops has a belt that changes speed.
        let near = (RESTING / step).ceil() as usize;
        let nearby: Vec<Vec3> =
            (0..frames).map(|frame| belt(frame.saturating_sub(near)..frames.min(frame + near))).collect();
        self.floor_velocity = if overall.length() > SLOWEST_BELT { overall } else { Vec3::ZERO };

        let mark = |point: &mut Trace, down: f32| {
            let rides = |velocity: Vec3, belt: Vec3| velocity.distance(belt) < CREEP * (1.0 + belt.length());
            let holds =
                |frame| gliding(point, frame, down).is_some_and(|at| rides(at, overall) || rides(at, nearby[frame]));
            point.planted = (0..frames).map(holds).collect();
        };
        self.wrists.iter_mut().for_each(|wrist| mark(wrist, HAND_DOWN));
        for point in self.feet.iter_mut().flatten() {
            mark(point, down);
            Self::rests(&point.path, step, climbs).into_iter().for_each(|rest| point.planted[rest].fill(true));
        }
    }

    /// By frame, how far the character has come along the belt. All zero on a floor that stands still.
    pub(crate) fn distance_on_belt(&self) -> Vec<Vec3> {
        let frames = self.wrists[0].path.len();
        let path: Vec<Vec3> = match self.is_cyclic {
            true => (0..frames).map(|frame| -self.floor_velocity * self.step * frame as f32).collect(),
            false => self.follow_planted_feet(),
        };
        // Feet also glide as they pivot and shuffle. On a belt they go a long way, or else both take a step.
        let footfalls = self.footfalls();
        let both_step = Side::BOTH.iter().all(|&side| footfalls.iter().any(|footfall| footfall.side == side));
        let is_belt = path[frames - 1].length() > LONG_BELT || (both_step && self.floor_velocity != Vec3::ZERO);
        if is_belt { path } else { vec![Vec3::ZERO; frames] }
    }

    /// A one-shot may start or stop, so its planted feet give each frame's step. In the air, the last one goes on.
    fn follow_planted_feet(&self) -> Vec<Vec3> {
        let (mut step, mut last_planted) = (-self.floor_velocity * self.step, 0);
        let mut path = vec![Vec3::ZERO];
        for frame in 1..self.wrists[0].path.len() {
            let mut planted = self.feet.iter().flatten().filter(|point| point.planted[frame]).peekable();
            if planted.peek().is_some() {
                step = median_on_floor(planted.map(|point| point.path[frame - 1] - point.path[frame]));
                last_planted = frame;
            } else if (frame - last_planted) as f32 * self.step > LONGEST_FLIGHT {
                step = Vec3::ZERO;
            }
            path.push(path[frame - 1] + step);
        }
        path
    }

    /// By frame, whether the character has been standing on both feet for a while.
    pub(crate) fn standing(&self) -> Vec<bool> {
        let frames = self.wrists[0].path.len();
        let holds = |point: &Trace, frame: usize| {
            point.planted[frame] && point.path[frame].distance(point.path[frame - 1]) < CREEP * self.step
        };
        let on_both = |frame: usize| self.feet.iter().all(|foot| foot.iter().any(|point| holds(point, frame.max(1))));
        let on_both: Vec<bool> = (0..frames).map(on_both).collect();
        let mut standing = vec![false; frames];
        runs(&on_both).filter(|run| run.len() as f32 * self.step >= STANDING).for_each(|run| standing[run].fill(true));
        standing
    }

    /// The furthest that a foot of the target drifts from the source's during one stance, in metres. `soles` has the
    /// target's heels and balls, by frame.
    pub(crate) fn slide(&self, soles: &[[[Vec3; 2]; 2]], leg_length: f32) -> f32 {
        let mut furthest = 0.0f32;
        for (side, foot) in self.feet.iter().enumerate() {
            let mut drift = Vec3::ZERO;
            for frame in 1..soles.len() {
                let pivot = (0..2).rev().find(|&point| foot[point].planted[frame]);
                drift = pivot.map_or(Vec3::ZERO, |point| {
                    let miss = |frame: usize| soles[frame][side][point] - foot[point].path[frame] * leg_length;
                    drift + project_onto_floor(miss(frame) - miss(frame - 1))
                });
                furthest = furthest.max(drift.length());
            }
        }
        furthest
    }

    pub(crate) fn stances(&self) -> Vec<Stance> {
        let mut stances = Vec::new();
        for (side, [heel, ball]) in Side::BOTH.into_iter().zip(&self.feet) {
            let planted: Vec<bool> = heel.planted.iter().zip(&ball.planted).map(|(heel, ball)| heel | ball).collect();
            let time = |frame: usize| frame.saturating_sub(1) as f32 * self.step;
            stances.extend(runs(&planted).map(|run| Stance { side, seconds: time(run.start)..time(run.end) }));
        }
        stances
    }

    /// In order of time.
    pub(crate) fn footfalls(&self) -> Vec<Footfall> {
        let last = self.wrists[0].path.len() - 1;
        let mut footfalls = Vec::new();
        for (side, foot) in Side::BOTH.into_iter().zip(&self.feet) {
            // A cycle is walked twice, to learn whether the foot is in the air as it starts.
            let lead_in = if self.is_cyclic { 0..last } else { 0..0 };
            let counted = 0..last + usize::from(!self.is_cyclic);
            let mut is_lifted = false;
            for (frame, counts) in lead_in.map(|frame| (frame, false)).chain(counted.map(|frame| (frame, true))) {
                let lift = foot[0].path[frame].y.min(foot[1].path[frame].y) - self.floor_lift;
                let is_planted = foot.iter().any(|point| point.planted[(frame + 1).min(last)]);
                let is_lowest_of_bounce =
                    lift < DOWN / 2.0 && !foot.iter().any(|point| point.path[(frame + 1).min(last)].y < DOWN);
                if is_lifted && (is_planted || (is_lowest_of_bounce && !self.climbs)) {
                    footfalls.extend(counts.then_some(Footfall { side, time: frame as f32 * self.step }));
                    is_lifted = false;
                } else if !is_planted && (lift > DOWN || self.climbs) {
                    is_lifted = true;
                }
            }
        }
        footfalls.sort_by(|one, other| one.time.total_cmp(&other.time));
        footfalls
    }
}

/// A toe that dips into the floor goes unseen on a short leg, and is buried on a long one. Where a whole foot goes
/// below the floor, as on a stair, there is none to keep out of.
fn keep_out_of_the_floor(feet: &mut [[Trace; 2]; 2], leg_length: f32) -> Option<Repair> {
    let is_below =
        |[heel, ball]: &[Trace; 2]| heel.path.iter().zip(&ball.path).any(|(heel, ball)| heel.y.max(ball.y) < -DOWN);
    if feet.iter().any(is_below) {
        return None;
    }
    let mut deepest = 0.0f32;
    for (heel, ball) in feet.iter_mut().flat_map(|[heel, ball]| heel.path.iter_mut().zip(&mut ball.path)) {
        let depth = (-DOWN - heel.y.min(ball.y)).max(0.0);
        (heel.y, ball.y) = (heel.y + depth, ball.y + depth);
        deepest = deepest.max(depth);
    }
    (deepest > 0.0).then_some(Repair::FeetLifted { metres: deepest * leg_length })
}

/// On each axis of the floor; zero if there is nothing to go by.
fn median_on_floor(velocities: impl Iterator<Item = Vec3>) -> Vec3 {
    let (xs, zs): (Vec<f32>, Vec<f32>) = velocities.map(|velocity| (velocity.x, velocity.z)).unzip();
    Vec3::new(median(xs), 0.0, median(zs))
}
