//! A skeleton built to the landmarks' proportions, and its rotations in each frame.
//!
//! It rests in a T-pose with every bone's axes along the model's, so a bone's rotation is also its turn from rest.

use std::collections::BTreeMap;

use glam::{Quat, Vec3};

use super::{NOSE, Point, Points};
use crate::statistics::median;
use crate::transform::{arc, smoothstep, turning};
use crate::{Bone, Clip, Error, LandmarkFault, Role, Side, Skeleton, Track, Transform};

/// Radians by which the line from the ears to the nose dips on a level head.
const NOSE_DIP: f32 = 0.2;
/// Metres. A shorter limb is two points in one place.
const SHORTEST_LIMB: f32 = 1e-3;
/// The area, in squared forearms, that a hand's points must span to show which way the palm faces.
const LEAST_PALM: f32 = 1e-3;
/// In leg lengths, as on an average adult.
const ANKLE_HEIGHT: f32 = 0.09;
/// Radians of bend over which a limb comes to show its roll, above the tracker's noise.
const CLEAR_BEND: [f32; 2] = [0.15, 0.5];
/// Cosines from the usual hinge over which a slight bend comes to be believed. The wrong way, it is the tracker's error.
const LIKELY_HINGE: [f32; 2] = [-0.7, 0.0];
/// Radians over which a bend becomes too deep to be an error, whichever way it faces.
const DEEP_BEND: [f32; 2] = [0.6, 1.0];

pub(super) struct Body {
    pub skeleton: Skeleton,
    /// By bone.
    roles: Vec<Role>,
    /// The heel and the toe, from the ankle, at rest.
    pub sole: [Vec3; 2],
}

impl Body {
    pub(super) fn measure(frames: &[Points]) -> Result<Self, Error> {
        use Point::*;
        let length = |from: Point, to: Point| {
            median(frames.iter().flat_map(|at| Side::BOTH.map(|side| at[from.on(side)].distance(at[to.on(side)]))))
        };
        let half_width = |point: Point| median(frames.iter().map(|at| point.across(at).length())) / 2.0;
        let trunk = median(frames.iter().map(|at| Shoulder.middle(at).distance(Hip.middle(at))));
        let [upper_arm, forearm, thigh, shin, foot] =
            [(Shoulder, Elbow), (Elbow, Wrist), (Hip, Knee), (Knee, Ankle), (Heel, Toe)]
                .map(|(from, to)| length(from, to));
        if [trunk, upper_arm, forearm, thigh, shin, half_width(Hip)].iter().any(|&length| length < SHORTEST_LIMB) {
            return Err(Error::BadLandmarks(LandmarkFault::CollapsedLimbs));
        }

        let ankle_height = ANKLE_HEIGHT * (thigh + shin);
        let sole = [-0.2, 0.7].map(|along| Vec3::new(0.0, -ankle_height, along * foot));
        let mut joints = vec![
            (Role::Hips, Vec3::Y * (thigh + shin + ankle_height)),
            (Role::Spine, Vec3::Y * 0.2 * trunk),
            (Role::Chest, Vec3::Y * 0.4 * trunk),
            (Role::Neck, Vec3::Y * 0.5 * trunk),
            (Role::Head, Vec3::Y * 0.2 * trunk),
        ];
        for side in Side::BOTH {
            let out = Vec3::X * side.sign();
            joints.extend([
                (Role::UpperArm(side), out * half_width(Shoulder) + Vec3::Y * 0.4 * trunk),
                (Role::LowerArm(side), out * upper_arm),
                (Role::Hand(side), out * forearm),
                (Role::UpperLeg(side), out * half_width(Hip)),
                (Role::LowerLeg(side), Vec3::NEG_Y * thigh),
                (Role::Foot(side), Vec3::NEG_Y * shin),
                (Role::Toes(side), sole[1]),
            ]);
        }
        let roles: Vec<Role> = joints.iter().map(|joint| joint.0).collect();
        let bones = joints.into_iter().map(|(role, translation)| {
            let mut above = std::iter::successors(role.parent(), |role| role.parent());
            let parent = above.find_map(|above| roles.iter().position(|&role| role == above));
            Bone { name: role.to_string(), parent, rest: Transform { translation, ..Transform::IDENTITY } }
        });
        Ok(Self { skeleton: Skeleton::new(bones.collect(), Transform::IDENTITY)?, roles, sole })
    }

    /// Gives the new bone, which rests at `translation` from that of the role above it.
    pub(super) fn add(&mut self, role: Role, translation: Vec3) -> Result<usize, Error> {
        let parent = self.roles.iter().position(|&other| Some(other) == role.parent());
        let bone = Bone { name: role.to_string(), parent, rest: Transform { translation, ..Transform::IDENTITY } };
        self.skeleton = Skeleton::new([self.skeleton.bones(), &[bone]].concat(), Transform::IDENTITY)?;
        self.roles.push(role);
        Ok(self.roles.len() - 1)
    }

    pub(super) fn roles(&self) -> BTreeMap<Role, usize> {
        self.roles.iter().copied().zip(0..).collect()
    }

    /// Rotations only, with a track for each bone in order.
    pub(super) fn follow(&self, frames: &[Points], frame_rate: f32) -> Clip {
        let mut tracks: Vec<Track> = (0..self.roles.len()).map(|bone| Track { bone, ..Track::default() }).collect();
        for (frame, points) in frames.iter().enumerate() {
            let mut turns = trunk(points);
            Side::BOTH.into_iter().for_each(|side| add_limbs(&mut turns, points, side));
            for ((track, bone), role) in tracks.iter_mut().zip(self.skeleton.bones()).zip(&self.roles) {
                let parent = bone.parent.map_or(Quat::IDENTITY, |parent| turns[&self.roles[parent]]);
                track.rotation.push(frame as f32 / frame_rate, parent.conjugate() * turns[role]);
            }
        }
        Clip::new("Video", (frames.len() - 1) as f32 / frame_rate, frame_rate, tracks)
    }
}

fn trunk(points: &Points) -> BTreeMap<Role, Quat> {
    let up = Point::Shoulder.middle(points) - Point::Hip.middle(points);
    let square_to = |point: Point| turning([Vec3::X, Vec3::Y], [point.across(points), up]);
    let (hips, chest) = (square_to(Point::Hip), square_to(Point::Shoulder));
    // The hips and the chest each tilt with their own line, and the spine between them makes up the lean.
    let spine = hips.slerp(chest, 0.5);
    let spine = arc(spine * Vec3::Y, up.normalize_or_zero() - hips * Vec3::Y * 0.2 - chest * Vec3::Y * 0.4) * spine;
    let gaze = points[NOSE] - Point::Ear.middle(points);
    let head = turning([Vec3::X, Quat::from_rotation_x(NOSE_DIP) * Vec3::Z], [Point::Ear.across(points), gaze]);
    let turns = [hips, spine, chest, chest.slerp(head, 0.5), head];
    [Role::Hips, Role::Spine, Role::Chest, Role::Neck, Role::Head].into_iter().zip(turns).collect()
}

fn add_limbs(turns: &mut BTreeMap<Role, Quat>, points: &Points, side: Side) {
    use Point::*;
    let span = |from: Point, to: Point| points[to.on(side)] - points[from.on(side)];
    let out = Vec3::X * side.sign();

    // Straight, an arm is taken to have swung from hanging a little out and forwards, which it is seldom opposite to.
    let at_ease = Quat::from_rotation_y(-0.5 * side.sign()) * Quat::from_rotation_z(-0.6 * side.sign());
    let arm = [span(Shoulder, Elbow), span(Elbow, Wrist)];
    let [upper_arm, forearm] = limb(arm, [out, out.cross(Vec3::Z)], turns[&Role::Chest] * at_ease);
    let (fingers, thumbwards) = (span(Wrist, Index) + span(Wrist, Little), span(Little, Index));
    let shows_palm = fingers.cross(thumbwards).length() > LEAST_PALM * arm[1].length_squared();
    let hand = if shows_palm { turning([out, Vec3::Z], [fingers, thumbwards]) } else { forearm };
    let rolled = arc(hand * out, arm[1]) * hand;

    let leg = [span(Hip, Knee), span(Knee, Ankle)];
    let [thigh, shin] = limb(leg, [Vec3::NEG_Y, Vec3::X], turns[&Role::Hips]);
    // A foot that is seen from behind is often taken to point at the camera, which would turn it upside down.
    let toes = (shin.conjugate() * span(Heel, Toe)).normalize_or(Vec3::Z);
    let foot = shin * arc(Vec3::Z, toes.with_z(toes.z.abs()));

    let limbs = [upper_arm, forearm.slerp(rolled, 0.5), hand, thigh, shin, foot, foot];
    turns.extend(Role::limbs(side).into_iter().skip(1).zip(limbs));
}

/// The turns of two bones that rest along `pointing` and fold about `hinge`. Only a bend shows their roll, so a
/// straight limb has the roll of the shortest swing from `base`.
fn limb([upper, lower]: [Vec3; 2], [pointing, hinge]: [Vec3; 2], base: Quat) -> [Quat; 2] {
    let assumed = arc(base * pointing, upper) * base * hinge;
    let shown = upper.cross(lower).normalize_or(assumed);
    let bend = upper.angle_between(lower);
    let trust = smoothstep(CLEAR_BEND[0], CLEAR_BEND[1], bend)
        * smoothstep(LIKELY_HINGE[0], LIKELY_HINGE[1], shown.dot(assumed)).max(smoothstep(
            DEEP_BEND[0],
            DEEP_BEND[1],
            bend,
        ));
    let axis = upper.normalize_or(pointing);
    let roll = Quat::from_axis_angle(axis, trust * crate::transform::angle_about(axis, assumed, shown));
    let first = turning([pointing, hinge], [upper, roll * assumed]);
    [first, arc(upper, lower) * first]
}
