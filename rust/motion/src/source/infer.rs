//! Working out a T-pose for a skeleton that was only ever saved in motion.
//!
//! A hinge shows itself by bending, and a foot lies flat when it is lowest. The trunk's mean pose is taken as its
//! rest once it is straightened, so a hunch that lasts the whole clip shows as a lean.

use glam::{Quat, Vec3, Vec4};

use super::takes;
use crate::pose::{LocalPose, ModelPose};
use crate::transform::{Rigid, angle_about, arc, project_onto_floor, turning, unit};
use crate::{Clip, Error, Rig, Role, Side, Transform};

/// Radians within which a bone's own axes are believed to be square with the body, as most riggers leave them.
const SQUARE: f32 = 0.4;
/// Quarter turns. A strafe turns the body a long way without facing there.
const CLEARLY_TURNED: f32 = 0.8;
/// Leg lengths. A shorter bone shows no direction.
const SHORTEST_BONE: f32 = 0.02;
/// Radians of bend for which the usual hinge counts, so that any real bend outweighs it.
const USUAL_HINGE: f32 = 0.02;
/// A foot is flat in at least one of this many frames, even in a run.
const FLAT_ONE_IN: usize = 6;

/// `rig` rests in any one frame of `takes`.
pub(super) fn rest_pose(rig: &Rig, takes: &[Clip]) -> Result<LocalPose<Transform>, Error> {
    let locals: Vec<LocalPose> = takes::survey(takes, rig.skeleton()).map(|pose| rig.to_rigid(&pose)).collect();
    // The opening frame may lie on the floor, so the way up is the file's, and not that of `rig`'s model space.
    let to_world = Rigid { rotation: rig.model_to_world(), ..Rigid::IDENTITY };
    let in_world = |local: &LocalPose| rig.model_pose(local).iter().map(|&bone| to_world * bone).collect();
    let survey = Survey { rig, frames: locals.iter().map(in_world).collect() };

    let mut pose = locals.first().ok_or(Error::NoMotion)?.clone();
    for bone in (0..pose.len()).filter(|&bone| rig.skeleton().is_below(bone, rig.hips())) {
        pose[bone].rotation = mean(locals.iter().map(|local| local[bone].rotation));
    }
    let mut upright = survey.trunk();
    for side in Side::BOTH {
        upright.extend(survey.limbs(side));
        upright.push(survey.foot(side));
    }
    upright.sort_by_key(|found| found.0);
    let to_model = to_world.rotation.conjugate() * survey.heading();
    upright.into_iter().for_each(|(bone, rotation)| rig.orient(&mut pose, bone, to_model * rotation));
    Ok(rig.to_native_pose(&pose))
}

/// Poses from all over the takes, in the world. Its methods give bones' rotations in a T-pose that faces +Z.
struct Survey<'a> {
    rig: &'a Rig,
    frames: Vec<ModelPose>,
}

impl Survey<'_> {
    /// The mean of a vector of each frame, as `bone` sees it.
    fn seen_by(&self, bone: usize, vector: impl Fn(&ModelPose) -> Vec3) -> Vec3 {
        let seen = self.frames.iter().map(|frame| frame[bone].rotation.conjugate() * vector(frame));
        seen.sum::<Vec3>() / self.frames.len() as f32
    }

    fn across(&self, frame: &ModelPose, role: fn(Side) -> Role) -> Vec3 {
        let [left, right] = Side::BOTH.map(|side| frame[self.rig.humanoid().bone(role(side))].position);
        left - right
    }

    /// The quarter turn from +Z that the takes mostly face.
    fn heading(&self) -> Quat {
        let left = self.frames.iter().map(|frame| self.across(frame, Role::UpperArm)).sum();
        let turns = angle_about(Vec3::Y, Vec3::X, left) / std::f32::consts::FRAC_PI_2;
        Quat::from_rotation_y(if turns.abs() < CLEARLY_TURNED {
            0.0
        } else {
            turns.round() * std::f32::consts::FRAC_PI_2
        })
    }

    fn trunk(&self) -> Vec<(usize, Quat)> {
        let (rig, head) = (self.rig, self.rig.humanoid().bone(Role::Head));
        let chest = rig.humanoid().nearest(Role::UpperChest);
        let chain = [vec![rig.hips()], rig.skeleton().between(rig.hips(), head), vec![head]].concat();
        let stand = |(at, &bone): (usize, &usize)| {
            let left =
                self.seen_by(bone, |frame| self.across(frame, if at == 0 { Role::UpperLeg } else { Role::UpperArm }));
            let along_trunk = self.seen_by(bone, |frame| frame[head].position - rig.hip_centre(frame));
            let to_next =
                chain.get(at + 1).map(|&next| self.seen_by(bone, |frame| frame[next].position - frame[bone].position));
            // A neck leans forwards even at rest, so it is kept as it is to the chest.
            let is_spine = at > 0 && !rig.skeleton().is_below(bone, chest);
            let up = match to_next.filter(|to_next| is_spine && to_next.length() > SHORTEST_BONE * rig.leg_length) {
                Some(to_next) => to_next,
                None if at == 0 || bone == head => squared(along_trunk),
                None => along_trunk,
            };
            (bone, turning([up, if at == 0 { left } else { squared(left) }], [Vec3::Y, Vec3::X]))
        };
        chain.iter().enumerate().map(stand).collect()
    }

    fn limbs(&self, side: Side) -> Vec<(usize, Quat)> {
        let limbs =
            [(self.rig.arm(side), Vec3::X * side.sign(), Vec3::Z), (self.rig.leg(side), Vec3::NEG_Y, Vec3::NEG_Z)];
        let mut rotations = Vec::new();
        for (limb, pointing, folding) in limbs {
            let span = |frame: &ModelPose, from: usize, to: usize| {
                (frame[to].position - frame[from].position).normalize_or_zero()
            };
            let hinge = |frame: &ModelPose| {
                let (upper, lower) = (span(frame, limb.upper, limb.lower), span(frame, limb.lower, limb.end));
                // A limb that never bends is taken to have been swung straight from the T-pose.
                let facing = Quat::from_rotation_y(angle_about(Vec3::Y, Vec3::X, self.across(frame, Role::UpperLeg)));
                upper.cross(lower) + arc(facing * pointing, upper) * facing * pointing.cross(folding) * USUAL_HINGE
            };
            for (bone, next) in [(limb.upper, limb.lower), (limb.lower, limb.end)] {
                let own = [self.seen_by(bone, |frame| span(frame, bone, next)), self.seen_by(bone, hinge)];
                rotations.push((bone, turning(own, [pointing, pointing.cross(folding)])));
            }
        }
        rotations
    }

    /// As it is in the frames where heel and toes are lowest together, but pointing ahead.
    fn foot(&self, side: Side) -> (usize, Quat) {
        let (foot, toes) = (self.rig.leg(side).end, self.rig.humanoid().get(Role::Toes(side)));
        let height = |frame: &ModelPose| frame[foot].position.y + toes.map_or(0.0, |toes| frame[toes].position.y);
        let mut frames: Vec<&ModelPose> = self.frames.iter().collect();
        frames.sort_by(|one, other| height(one).total_cmp(&height(other)));
        let ahead = frames[..frames.len().div_ceil(FLAT_ONE_IN)].iter().map(|frame| {
            let facing = self.across(frame, Role::UpperLeg).cross(Vec3::Y);
            let pointing = toes.map(|toes| project_onto_floor(frame[toes].position - frame[foot].position));
            let pointing = pointing.filter(|it| it.length() > SHORTEST_BONE * self.rig.leg_length).unwrap_or(facing);
            Quat::from_rotation_y(angle_about(Vec3::Y, pointing, Vec3::Z)) * frame[foot].rotation
        });
        (foot, mean(ahead))
    }
}

/// The nearest of a bone's own axes, if that is near.
fn squared(direction: Vec3) -> Vec3 {
    let index = direction.abs().max_position();
    let axis = Vec3::AXES[index] * direction[index].signum();
    if axis.angle_between(direction) < SQUARE { axis } else { direction }
}

fn mean(rotations: impl Iterator<Item = Quat>) -> Quat {
    let add = |sum: Vec4, next: Vec4| if sum.dot(next) < 0.0 { sum - next } else { sum + next };
    unit(Quat::from_vec4(rotations.map(Vec4::from).fold(Vec4::ZERO, add)))
}
