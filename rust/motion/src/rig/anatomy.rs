//! Features of a rest pose, found from joint positions alone, so that no rig's choice of bone axes matters.

use glam::Vec3;

use super::Rig;
use crate::pose::{ModelPose, TwoBoneChain};
use crate::transform::{arc, smoothstep};
use crate::{Deformity, Error, Finger, Role, Side};

/// Radians of bend at rest over which a hinge comes to be believed. Less is only how the joints sit in the flesh.
const CLEAR_BEND: [f32; 2] = [0.2, 0.45];
/// Cosines from the usual hinge over which it comes to be believed too: a limb does not fold sideways.
const LIKELY_HINGE: [f32; 2] = [0.0, 0.5];
/// Leg lengths, as on an average adult, for a rig without toes.
const HEEL_TO_BALL: f32 = 0.16;
/// Leg lengths. A shorter bone points wherever rounding left it.
const SHORTEST_BONE: f32 = 1e-3;
/// Radians. An animal's fore and hind legs are nearer to parallel than this, and its trunk is further off their line.
const PARALLEL_LIMBS: f32 = 0.8;
const LEVEL_TRUNK: f32 = 1.05;

/// An arm or a leg: two bones with a hinge between them, and the hand or foot at the end.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limb {
    pub upper: usize,
    pub lower: usize,
    pub end: usize,
    /// The axis about which the limb folds, in model space at rest. A positive turn bends it further.
    pub hinge: Vec3,
}

impl Rig {
    pub(crate) fn arm(&self, side: Side) -> Limb {
        self.limb([Role::UpperArm(side), Role::LowerArm(side), Role::Hand(side)], Vec3::X * side.sign(), Vec3::Z)
    }

    pub(crate) fn leg(&self, side: Side) -> Limb {
        self.limb([Role::UpperLeg(side), Role::LowerLeg(side), Role::Foot(side)], Vec3::NEG_Y, Vec3::NEG_Z)
    }

    /// In a T-pose the limb points along `pointing` and folds towards `folding`.
    fn limb(&self, roles: [Role; 3], pointing: Vec3, folding: Vec3) -> Limb {
        let [upper, lower, end] = roles.map(|role| self.humanoid.bone(role));
        let (first, second) = (self.rest_offset(upper, lower), self.rest_offset(lower, end));
        let assumed = arc(pointing, first) * pointing.cross(folding);
        let shown = first.cross(second).normalize_or(assumed);
        let trust = smoothstep(CLEAR_BEND[0], CLEAR_BEND[1], first.angle_between(second))
            * smoothstep(LIKELY_HINGE[0], LIKELY_HINGE[1], shown.dot(assumed));
        Limb { upper, lower, end, hinge: assumed.lerp(shown, trust).normalize() }
    }

    /// From the shoulder to the wrist, in metres.
    pub(crate) fn arm_length(&self) -> f32 {
        let arm = self.arm(Side::Left);
        self.rest_offset(arm.upper, arm.lower).length() + self.rest_offset(arm.lower, arm.end).length()
    }

    /// An arm, for [`crate::pose::two_bone_ik`].
    pub fn arm_chain(&self, side: Side) -> TwoBoneChain {
        self.chain(self.arm(side))
    }

    /// A leg, for [`crate::pose::two_bone_ik`].
    pub fn leg_chain(&self, side: Side) -> TwoBoneChain {
        self.chain(self.leg(side))
    }

    fn chain(&self, Limb { upper, lower, end, hinge }: Limb) -> TwoBoneChain {
        TwoBoneChain { upper, lower, end, hinge: self.rest_model[upper].rotation.conjugate() * hinge }
    }

    /// From the pelvis up to the bone that carries the shoulders.
    pub(crate) fn trunk_bones(&self) -> Vec<usize> {
        let (pelvis, chest) = (self.humanoid.pelvis(&self.skeleton), self.humanoid.nearest(Role::UpperChest));
        let mut bones: Vec<usize> = self.skeleton.lineage(chest).take_while(|&bone| bone != self.hips()).collect();
        bones.retain(|&bone| bone != pelvis && !self.skeleton.is_below(pelvis, bone));
        bones.push(pelvis);
        bones.reverse();
        bones
    }

    pub(crate) fn rest_offset(&self, from: usize, to: usize) -> Vec3 {
        self.rest_model[to].position - self.rest_model[from].position
    }

    /// Where the `model` pose takes a point that rests at `point` and is fixed to `bone`.
    pub(crate) fn carry(&self, model: &ModelPose, bone: usize, point: Vec3) -> Vec3 {
        model[bone].apply(self.rest_model[bone].inverse().apply(point))
    }

    /// Midway between the hip joints. Rigs put their hips bone anywhere from the crotch to the navel.
    pub(crate) fn hip_centre(&self, model: &ModelPose) -> Vec3 {
        let [left, right] = Side::BOTH.map(|side| model[self.humanoid.bone(Role::UpperLeg(side))].position);
        left.midpoint(right)
    }

    /// The heel and the ball of a foot at rest.
    pub fn sole(&self, side: Side) -> [Vec3; 2] {
        let heel = self.rest_model[self.humanoid.bone(Role::Foot(side))].position.with_y(0.0);
        let toes = self.humanoid.get(Role::Toes(side)).map(|toes| self.rest_model[toes].position);
        [heel, toes.unwrap_or(heel + Vec3::Z * HEEL_TO_BALL * self.leg_length)]
    }

    /// The first joints of the fingers that the hand has, from the index to the little finger.
    fn knuckles(&self, side: Side) -> Vec<Vec3> {
        let fingers = Finger::ALL[1..].iter().filter_map(|&finger| self.humanoid.get(Role::Finger(side, finger, 0)));
        fingers.map(|bone| self.rest_model[bone].position).collect()
    }

    /// The middle knuckle at rest, or the nearest thing to it.
    pub(crate) fn knuckle(&self, side: Side) -> Option<Vec3> {
        let knuckles = self.knuckles(side);
        // On a hand of two fingers, the second stands for three, and is off the middle.
        let middle = self.humanoid.get(Role::Finger(side, Finger::Middle, 0)).filter(|_| knuckles.len() != 2);
        let mean = (!knuckles.is_empty()).then(|| knuckles.iter().sum::<Vec3>() / knuckles.len() as f32);
        middle.map(|bone| self.rest_model[bone].position).or(mean)
    }

    /// Across the knuckles at rest, towards the thumb's side.
    pub(crate) fn across_palm(&self, side: Side) -> Option<Vec3> {
        let knuckles = self.knuckles(side);
        self.clear_direction(knuckles.first()? - knuckles.last()?)
    }

    /// The way a limb or finger bone points at rest, if the rig shows it.
    pub(crate) fn direction(&self, role: Role) -> Option<Vec3> {
        let bone = self.humanoid.get(role)?;
        let joint = |role| self.humanoid.get(role);
        let next = match role {
            Role::Shoulder(side) => joint(Role::UpperArm(side)),
            Role::UpperArm(side) => joint(Role::LowerArm(side)),
            Role::LowerArm(side) => joint(Role::Hand(side)),
            Role::UpperLeg(side) => joint(Role::LowerLeg(side)),
            Role::LowerLeg(side) => joint(Role::Foot(side)),
            Role::Foot(side) => joint(Role::Toes(side)),
            Role::Hand(side) => return self.clear_direction(self.knuckle(side)? - self.rest_model[bone].position),
            Role::Finger(side, finger, at) => {
                joint(Role::Finger(side, finger, at + 1)).or(self.skeleton.children(bone).next())
            }
            _ => None,
        };
        self.clear_direction(self.rest_offset(bone, next?))
    }

    fn clear_direction(&self, offset: Vec3) -> Option<Vec3> {
        (offset.length() > SHORTEST_BONE * self.leg_length).then(|| offset.normalize())
    }

    /// Degrees by which the upper arms hang below the horizontal at rest: 0 for a T-pose.
    pub fn arm_droop(&self) -> f32 {
        let droop = |side| self.direction(Role::UpperArm(side)).map_or(0.0, |direction| (-direction.y).asin());
        ((droop(Side::Left) + droop(Side::Right)) / 2.0).to_degrees()
    }

    /// Animals are rigged with a Biped's or Mixamo's names too. Only for a true rest pose: people crawl.
    pub(crate) fn check_is_biped(&self) -> Result<(), Error> {
        let (arm, leg) = (self.arm(Side::Left), self.leg(Side::Left));
        let (forelimb, hindlimb) = (self.rest_offset(arm.upper, arm.end), self.rest_offset(leg.upper, leg.end));
        let trunk = self.rest_offset(leg.upper, arm.upper).with_x(0.0);
        if forelimb.angle_between(hindlimb) < PARALLEL_LIMBS && trunk.angle_between(-hindlimb) > LEVEL_TRUNK {
            return Err(Error::Misshapen(Deformity::OnAllFours));
        }
        Ok(())
    }

    pub(super) fn check_limbs(&self) -> Result<(), Error> {
        let bones = [Role::UpperArm, Role::LowerArm, Role::UpperLeg, Role::LowerLeg];
        let mut roles = bones.into_iter().flat_map(|role| Side::BOTH.map(role));
        match roles.find(|&role| self.direction(role).is_none_or(|direction| !direction.is_normalized())) {
            Some(role) => Err(Error::Misshapen(Deformity::NoLength(role))),
            None => Ok(()),
        }
    }
}
