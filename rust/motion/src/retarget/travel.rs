//! Separating a clip's travel from the movement of the body. Distances are in leg lengths.

use glam::{Quat, Vec3};

use super::analyse::Analysis;
use super::climb;
use super::options::RootMotion;
use super::trend::trend;
use super::turning::headings;
use crate::contacts::Contacts;
use crate::pose::{Frames, LocalPose};
use crate::statistics::runs;
use crate::transform::{Rigid, project_onto_floor};
use crate::{Rig, Side};

/// A one-shot that ends nearer than this to its start only steps, lunges or sits.
const STEP: f32 = 1.0;
/// A clip that comes back, such as a dance, may roam this far and still count as staying in its place.
const ROAM: f32 = 1.25;
/// Hips that stray no further than this from a steady, straight line are only swaying about it.
const SWAY: f32 = 0.2;
/// The share of the hips' way that dragged feet must come too, for the move to be a dash and not a lean.
const FEET_FOLLOW: f32 = 0.75;
/// Hips that end further than this above or below their start have lain down or got up, and the feet only scraped.
const CROUCH: f32 = 0.4;
/// In an in-place clip, the belt runs at least this many times as far as the hips stray.
const BELT_OUTRUNS_HIPS: f32 = 2.0;
/// A path stays this near to the hips, however suddenly they move.
const LEASH: f32 = 0.2;
/// Feet or seated hips that are slower than this, per second, for so many seconds, have settled.
const SETTLED: f32 = 0.2;
const SETTLING_TIME: f32 = 0.4;
/// A loop, or a clip for the root bone, gives up any travel that is more than this drift.
const DRIFT: f32 = 0.04;

/// The path of a point on the floor that goes along with the character.
#[derive(Clone, Debug)]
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
    pub(super) fn find(rig: &Rig, motion: &Frames, analysis: &Analysis, mode: RootMotion) -> Self {
        let &Analysis { ref contacts, is_loop, .. } = analysis;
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
        let stays_up = contacts.climbs || (to - from).abs() < CROUCH * rig.leg_length;
        let dashes = is_dragged && stays_up && feet_net.dot(net) > FEET_FOLLOW * net.length_squared();
        // Hips that sit, lie down or get up leave the feet where they were.
        let gone = if stays_up { net.length() } else { net.length().min(feet_net.length()) };
        let own_path = analysis.root.as_ref().map(|root| &root.positions);
        let feet_roamed =
            motion.poses().map(|pose| between_feet(rig, pose).distance(between_feet(rig, motion.pose(0))));
        let travels = dashes
            || contacts.climbs
            || gone > least_net * rig.leg_length
            || roamed.min(feet_roamed.fold(0.0, f32::max)) > ROAM * rig.leg_length
            || own_path.is_some_and(|path| path[last].length() > SWAY);
        if is_dragged || !stays_up || on_belt[last].length() < BELT_OUTRUNS_HIPS * roamed {
            on_belt.fill(Vec3::ZERO);
        }
        let mut positions = match own_path {
            _ if mode == RootMotion::Keep || !travels => vec![Vec3::ZERO; last + 1],
            Some(path) => path.iter().map(|at| at * rig.leg_length).collect(),
            None => floor_path(rig, motion, contacts, &hips, is_loop),
        };
        let (mut stride, mut level) = (if travels { net } else { Vec3::ZERO }, 0.0);
        if contacts.climbs {
            let heights = climb::path(rig, motion, &contacts.standing(), is_loop);
            stride.y = heights[last];
            if mode != RootMotion::Keep {
                positions.iter_mut().zip(heights).for_each(|(position, height)| position.y = height);
                level = climb::footing(rig, motion.pose(0));
            }
        }
        // In place, a loop has to give up its turn as well, or it would snap back.
        let takes_turn = mode == RootMotion::RootBone || (mode == RootMotion::InPlace && is_loop);
        let headings = if takes_turn { headings(rig, motion, analysis) } else { vec![0.0; last + 1] };

        let is_far = hips[0].length() > STEP * rig.leg_length && mode != RootMotion::Keep;
        let start = if is_far { hips[0] } else { Vec3::ZERO }.with_y(level);
        // Turning about the hips' own place, not the origin, brings a loop back to where it began.
        let pivot = project_onto_floor(hips[0] - start);
        let path = positions.iter().zip(headings).map(|(&position, heading)| {
            let rotation = Quat::from_rotation_y(heading);
            Rigid { rotation, position: position + pivot - rotation * pivot }
        });
        Self {
            path: path.collect(),
            root: rig.root().filter(|_| mode == RootMotion::RootBone),
            start,
            removed_velocity: positions[last] / motion.duration(),
            stride_velocity: (stride + on_belt[last]) / motion.duration(),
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

    /// What puts the body back where it was in that frame, but for where it began.
    pub(super) fn undoing(&self, frame: usize) -> Rigid {
        if self.root.is_some() { Rigid { position: -self.on_belt[frame], ..Rigid::IDENTITY } } else { self.path[frame] }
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
    let standing = settled(rig, motion, contacts);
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
        trend(&values, &standing, motion.step(), LEASH * rig.leg_length)
    });
    x.into_iter().zip(z).map(|(x, z)| Vec3::new(x, 0.0, z)).collect()
}

/// By frame, whether the character stays where it is: it stands, its feet rest anywhere, or it sits and shuffles them.
fn settled(rig: &Rig, motion: &Frames, contacts: &Contacts) -> Vec<bool> {
    let path = |bone: usize| motion.poses().map(|pose| rig.model_of(pose, bone).position).collect::<Vec<_>>();
    let (hips, ankles) = (path(rig.hips()), Side::BOTH.map(|side| path(rig.leg(side).end)));
    let is_slow = |path: &[Vec3], frame: usize| {
        path[frame.max(1)].distance(path[frame.max(1) - 1]) < SETTLED * rig.leg_length * motion.step()
    };
    let seat_height = rig.rest_model[rig.hips()].position.y - CROUCH / 2.0 * rig.leg_length;
    let rests = |frame: usize| {
        ankles.iter().all(|ankle| is_slow(ankle, frame)) || (hips[frame].y < seat_height && is_slow(&hips, frame))
    };
    let (resting, mut settled) = ((0..hips.len()).map(rests).collect::<Vec<_>>(), contacts.standing());
    let is_long = |run: &std::ops::Range<usize>| run.len() as f32 * motion.step() >= SETTLING_TIME;
    runs(&resting).filter(is_long).for_each(|run| settled[run].fill(true));
    settled
}
