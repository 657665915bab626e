//! Posing the target's rest like the source's, so that an A-pose can drive a T-pose.

use std::collections::BTreeMap;

use glam::{Quat, Vec3};

use crate::transform::{angle_about, arc, project_onto_floor};
use crate::{Finger, Rig, Role, Side};

/// The share of a foot's length that must lie along the floor to show its splay. A hoof points straight down.
const LEAST_FOOT_REACH: f32 = 0.3;

/// For each of the target's roles, the rotation in model space that gives its rest the source's direction and roll.
///
/// The trunk is left alone. Where its joints sit is a matter of each body's build, and matching those would hunch or
/// arch the target.
pub(super) fn alignments(source: &Rig, target: &Rig) -> BTreeMap<Role, Quat> {
    let mut aligned = BTreeMap::new();
    for (role, _) in target.humanoid().roles() {
        let mut above = std::iter::successors(role.parent(), |role| role.parent());
        let inherited = above.find_map(|role| aligned.get(&role).copied()).unwrap_or(Quat::IDENTITY);
        let driver = driver(source, role).unwrap_or(role);
        let directions = target.direction(role).zip(source.direction(driver));
        let alignment = match (role, directions) {
            // Both feet rest flat on the floor, whatever the slope from ankle to ball. Only their splay differs.
            (Role::Foot(_), Some((from, to)))
                if project_onto_floor(from).length().min(project_onto_floor(to).length()) > LEAST_FOOT_REACH =>
            {
                Quat::from_rotation_y(angle_about(Vec3::Y, from, to))
            }
            (Role::Foot(_), _) => Quat::IDENTITY,
            (Role::Shoulder(side), Some((from, to))) => {
                Quat::from_rotation_z(-side.sign() * shoulder_drop(source, target, from.y.asin() - to.y.asin()))
            }
            (_, Some((from, to))) => {
                let swung = arc(inherited * from, to) * inherited;
                let rolls = roll_reference(target, role).zip(roll_reference(source, role));
                Quat::from_axis_angle(to, rolls.map_or(0.0, |(have, want)| angle_about(to, swung * have, want))) * swung
            }
            (_, None) => inherited,
        };
        aligned.insert(role, alignment);
    }
    // A rest that is a frame of an idle has its hips a little askew. Nothing else inherits this.
    let [from, to] = [target, source].map(|rig| rig.rest_offset(rig.leg(Side::Right).upper, rig.leg(Side::Left).upper));
    aligned.insert(Role::Hips, arc(from, to));
    aligned
}

/// Of the radians by which the source's collarbone is `steeper`, the part that is pose. Slope is mostly build, but
/// some A-poses lower the collarbones with the arms, by up to half as much. Ignoring that would shrug the target.
fn shoulder_drop(source: &Rig, target: &Rig, steeper: f32) -> f32 {
    let with_arms = (source.arm_droop() - target.arm_droop()).to_radians() / 2.0;
    steeper.max(with_arms.min(0.0)).min(with_arms.max(0.0))
}

/// The source's role that drives the target's `role`. A missing finger follows its neighbour, so a mitten makes a fist.
pub(super) fn driver(source: &Rig, role: Role) -> Option<Role> {
    let has = |role| source.humanoid().get(role).is_some();
    let role = match role {
        Role::Finger(side, finger, at) if finger != Finger::Thumb => {
            let present = Finger::ALL[1..].iter().filter(|&&other| has(Role::Finger(side, other, 0)));
            Role::Finger(side, *present.min_by_key(|&&other| (other as u8).abs_diff(finger as u8))?, at)
        }
        _ => role,
    };
    has(role).then_some(role)
}

/// A direction across the bone that means the same on every body.
fn roll_reference(rig: &Rig, role: Role) -> Option<Vec3> {
    match role {
        Role::UpperArm(side) => Some(rig.arm(side).hinge),
        Role::UpperLeg(side) => Some(rig.leg(side).hinge),
        Role::LowerArm(side) | Role::Hand(side) => rig.across_palm(side),
        _ => None,
    }
}
