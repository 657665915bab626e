//! Separating a clip's travel over the floor from the movement of the body. Distances are in leg lengths.

use glam::{Quat, Vec3};

use super::looping;
use super::options::RootMotion;
use crate::contacts::Contacts;
use crate::least_squares::Banded;
use crate::pose::{Frames, LocalPose};
use crate::transform::{Rigid, project_onto_floor, twist_about};
use crate::{Rig, Side};

/// A one-shot that ends nearer than this to its start only steps, lunges or sits.
const STEP: f32 = 1.0;
/// A clip that comes back, such as a dance, may roam this far and still count as staying in its place.
const ROAM: f32 = 2.5;
/// Hips that stray no further than this from a steady, straight line are only swaying about it.
const SWAY: f32 = 0.2;
/// The share of the hips' way that dragged feet must come too, for the move to be a dash and not a fall.
const FEET_FOLLOW: f32 = 0.75;
/// Hips that end further than this above or below their start have lain down or got up, and the feet only scraped.
const CROUCH: f32 = 0.4;
/// In an in-place clip, the belt runs at least this many times as far as the hips stray.
const BELT_OUTRUNS_HIPS: f32 = 2.0;
/// Seconds of movement that a path averages over: enough to lose the rhythm of the steps.
const PATH_SMOOTHING: f32 = 0.25;
/// A loop, or a clip for the root bone, gives up any travel that is more than this drift.
const DRIFT: f32 = 0.04;
/// Radians a second. Standing hips that turn slower than this are at rest.
const SLOWEST_TURN: f32 = 0.05;
/// How far a path's ends outweigh its smoothness, and how far standing still outweighs its ends.
const PINNED: f32 = 100.0;
const STANDING_STILL: f32 = 10.0;

/// The path of a point on the floor that goes along with the character.
pub(super) struct Travel {
    /// By frame, in model space: what is taken off the hips.
    path: Vec<Rigid>,
    /// By frame, in model space: the ground that an in-place source covers without moving its hips.
    on_belt: Vec<Vec3>,
    /// What takes both over, if anything.
    root: Option<usize>,
    /// How far from the origin the clip began, if that was too far to be part of the pose.
    start: Vec3,
    pub removed_velocity: Vec3,
    pub stride_velocity: Vec3,
}

impl Travel {
    pub(super) fn find(rig: &Rig, motion: &Frames, contacts: &Contacts, is_loop: bool, mode: RootMotion) -> Self {
        let last = motion.last_frame();
        let hips: Vec<Vec3> =
            motion.poses().map(|pose| project_onto_floor(rig.model_of(pose, rig.hips()).position)).collect();
        let net = hips[last] - hips[0];
        let roamed = hips.iter().map(|at| at.distance(hips[0])).fold(0.0, f32::max);
        let least_net = if is_loop || mode == RootMotion::RootBone { DRIFT } else { STEP };
        let mut on_belt: Vec<Vec3> = contacts.distance_on_belt().into_iter().map(|at| at * rig.leg_length).collect();
        // A belt takes the feet from under the hips. Feet that glide the way the hips go are being dragged along.
        let is_dragged = net.length() > SWAY * rig.leg_length && contacts.floor_velocity.dot(net) > 0.0;
        let feet_net = between_feet(rig, motion.pose(last)) - between_feet(rig, motion.pose(0));
        let [from, to] = [0, last].map(|frame| rig.model_of(motion.pose(frame), rig.hips()).position.y);
        let stays_up = (to - from).abs() < CROUCH * rig.leg_length;
        let dashes = is_dragged && stays_up && feet_net.dot(net) > FEET_FOLLOW * net.length_squared();
        let travels = dashes || net.length() > least_net * rig.leg_length || roamed > ROAM * rig.leg_length;
        if is_dragged || !stays_up || on_belt[last].length() < BELT_OUTRUNS_HIPS * roamed {
            on_belt.fill(Vec3::ZERO);
        }
        let positions = match mode != RootMotion::Keep && travels {
            true => floor_path(rig, motion, contacts, &hips, is_loop),
            false => vec![Vec3::ZERO; last + 1],
        };
        // In place, a loop has to give up its turn as well, or it would snap back.
        let takes_turn = mode == RootMotion::RootBone || (mode == RootMotion::InPlace && is_loop);
        let headings = if takes_turn { headings(rig, motion, contacts, is_loop) } else { vec![0.0; last + 1] };

        let is_far = hips[0].length() > STEP * rig.leg_length && mode != RootMotion::Keep;
        let start = if is_far { hips[0] } else { Vec3::ZERO };
        // Turning about the hips' own place, not the origin, brings a loop back to where it began.
        let pivot = hips[0] - start;
        let path = positions.iter().zip(headings).map(|(&position, heading)| {
            let rotation = Quat::from_rotation_y(heading);
            Rigid { rotation, position: position + pivot - rotation * pivot }
        });
        Self {
            path: path.collect(),
            root: rig.root().filter(|_| mode == RootMotion::RootBone),
            start,
            removed_velocity: positions[last] / motion.duration(),
            stride_velocity: (if travels { net } else { Vec3::ZERO } + on_belt[last]) / motion.duration(),
            on_belt,
        }
    }

    pub(super) fn apply(&self, rig: &Rig, motion: &mut Frames) {
        let to_origin = Rigid { position: -self.start, ..Rigid::IDENTITY };
        for ((pose, &place), &on_belt) in motion.poses_mut().zip(&self.path).zip(&self.on_belt) {
            rig.displace(pose, rig.hips(), place.inverse() * to_origin);
            if let Some(root) = self.root {
                rig.displace(pose, root, Rigid { position: place.position + on_belt, ..place });
            }
        }
    }
}

/// The point on the floor midway between the ankles.
fn between_feet(rig: &Rig, pose: &LocalPose) -> Vec3 {
    let [left, right] = Side::BOTH.map(|side| project_onto_floor(rig.model_of(pose, rig.leg(side).end).position));
    left.midpoint(right)
}

/// From the origin to where the hips end up: a steady line if that will do, else a smooth curve that stops whenever
/// the character stands.
fn floor_path(rig: &Rig, motion: &Frames, contacts: &Contacts, hips: &[Vec3], is_loop: bool) -> Vec<Vec3> {
    let last = motion.last_frame();
    let net = hips[last] - hips[0];
    let line: Vec<Vec3> = (0..=last).map(|frame| net * frame as f32 / last as f32).collect();
    let is_steady = hips.iter().zip(&line).all(|(at, along)| (at - hips[0]).distance(*along) < SWAY * rig.leg_length);
    let standing = contacts.standing();
    if is_steady && !standing.contains(&true) {
        return line;
    }
    // While the character stands, its hips may lean or sit, and its feet say where it is.
    let places: Vec<Vec3> = (motion.poses().zip(hips).zip(&standing))
        .map(|((pose, &hips), &stands)| if stands && !is_loop { between_feet(rig, pose) } else { hips })
        .collect();
    let [x, z] = [0, 2].map(|axis| {
        let mut values: Vec<f32> = places.iter().map(|place| place[axis] - places[0][axis]).collect();
        if is_loop {
            values[last] = net[axis];
        }
        trend(&values, &standing, motion.step())
    });
    x.into_iter().zip(z).map(|(x, z)| Vec3::new(x, 0.0, z)).collect()
}

/// Radians turned since the first frame, without the swing of the hips. All zero for a clip that ends as it faced.
fn headings(rig: &Rig, motion: &Frames, contacts: &Contacts, is_loop: bool) -> Vec<f32> {
    use std::f32::consts::{PI, TAU};
    let last = motion.last_frame();
    let first = rig.model_of(motion.pose(0), rig.hips()).rotation;
    let mut previous = 0.0;
    let unwrapped = motion.poses().map(|pose| {
        let angle = twist_about(Vec3::Y, rig.model_of(pose, rig.hips()).rotation * first.conjugate());
        previous += (angle - previous + PI).rem_euclid(TAU) - PI;
        previous
    });
    let angles: Vec<f32> = unwrapped.collect();
    if looping::turn(rig, motion) == 0.0 {
        return vec![0.0; last + 1];
    }
    if is_loop {
        return cyclic_trend(&angles, motion.step());
    }
    // A character can twist on the spot, so standing does not stop the turn unless the hips stop too.
    let at_rest = contacts.standing().into_iter().enumerate().map(|(frame, stands)| {
        stands && (angles[frame] - angles[frame.saturating_sub(1)]).abs() < SLOWEST_TURN * motion.step()
    });
    trend(&angles, &at_rest.collect::<Vec<_>>(), motion.step())
}

/// A smooth curve near `values` that shares their ends, and does not move into any frame that is `still`.
fn trend(values: &[f32], still: &[bool], step: f32) -> Vec<f32> {
    let stiffness = (PATH_SMOOTHING / step).powi(2);
    let firmly = PINNED * stiffness.max(1.0);
    let last = values.len() - 1;
    let mut system = Banded::new(values.len(), 3);
    for (frame, &value) in values.iter().enumerate() {
        system.add(&[(frame, 1.0)], value, if frame == 0 || frame == last { firmly } else { 1.0 });
        if frame >= 1 && still[frame] {
            system.add(&[(frame - 1, -1.0), (frame, 1.0)], 0.0, STANDING_STILL * firmly);
        }
        if frame >= 2 {
            system.add_smoothness(frame, 1, stiffness);
        }
    }
    let curve = system.solve();
    curve.iter().map(|value| value - curve[0]).collect()
}

/// The [`trend`] of `values` that start at zero and go on for lap after lap, so that the ends count no more than the
/// middle, and the rate does not jump at the seam.
fn cyclic_trend(values: &[f32], step: f32) -> Vec<f32> {
    let last = values.len() - 1;
    let laps: Vec<f32> =
        (0..=5 * last).map(|frame| values[frame % last] + values[last] * (frame / last) as f32).collect();
    let middle = &trend(&laps, &vec![false; laps.len()], step)[2 * last..=3 * last];
    let shortfall = values[last] - (middle[last] - middle[0]);
    (0..=last).map(|frame| middle[frame] - middle[0] + shortfall * frame as f32 / last as f32).collect()
}
