//! Working out a T-pose for a skeleton that was only ever saved in motion.
//!
//! A hinge shows itself by bending, and a foot lies flat when it is lowest. The trunk's mean pose is taken as its
//! rest once it is straightened, so a hunch that lasts the whole clip shows as a lean.

use glam::{Quat, Vec3, Vec4};

use super::takes;
use crate::pose::{LocalPose, ModelPose};
use crate::statistics::quantile;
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
/// A cosine, of 55 degrees. Under a shin that slants more, a low foot is kneeling or lying, and not standing.
const STANDING_SHIN: f32 = 0.57;
/// Leg lengths above their lowest at which heel and toes together are still down.
const DOWN: f32 = 0.015;
/// A foot is flat in at least this share of the frames, even in a sprint. Any fewer may be a slip of the capture.
const LEAST_TIME_FLAT: f32 = 0.03;
/// Leg lengths by which toes are lifted when they bear no weight.
const LIFTED: f32 = 0.04;

/// `rig` rests in any one frame of `takes`.
pub(super) fn rest_pose(rig: &Rig, takes: &[Clip]) -> Result<LocalPose<Transform>, Error> {
    let locals: Vec<LocalPose> = takes::survey(takes, rig.skeleton()).map(|pose| rig.to_rigid(&pose)).collect();
    Ok(rig.to_native_pose(&t_pose(rig, &locals)?))
}

/// For a character that was saved in a fighter's stance: the same rig, resting in a T-pose on the same floor.
pub(crate) fn stood_at_ease(rig: &Rig) -> Result<Rig, Error> {
    let mut pose = t_pose(rig, std::slice::from_ref(&rig.rest_local))?;
    let [left, right] = Side::BOTH.map(|side| rig.leg(side).end);
    let (flat, raised) = match rig.rest_offset(left, right).y > 0.0 {
        true => (Side::Left, Side::Right),
        false => (Side::Right, Side::Left),
    };
    let model = rig.model_pose(&pose);
    let slope = |side| {
        let toes = model[rig.humanoid().get(Role::Toes(side))?].position;
        Some(toes - model[rig.leg(side).end].position)
    };
    if let Some((level, tilted)) = slope(flat).zip(slope(raised)) {
        let foot = rig.leg(raised).end;
        rig.orient(&mut pose, foot, arc(tilted, level) * model[foot].rotation);
    }
    // However a fighter stands, the head looks ahead.
    let head = rig.humanoid().bone(Role::Head);
    rig.orient(&mut pose, head, rig.rest_model[head].rotation);
    let ankle = rig.leg(flat).end;
    let lift = rig.rest_model[ankle].position.y - model[ankle].position.y;
    let position = -project_onto_floor(rig.hip_centre(&model)) + Vec3::Y * lift;
    rig.displace(&mut pose, rig.hips(), Rigid { position, ..Rigid::IDENTITY });
    Rig::with_roles(rig.skeleton().resting_in(&rig.to_native_pose(&pose))?, rig.humanoid().clone())
}

fn t_pose(rig: &Rig, locals: &[LocalPose]) -> Result<LocalPose, Error> {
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
    Ok(pose)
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
        // Over many poses the shoulders stray from the chest's own axes. One pose is all that there is to go by.
        let is_one_pose = self.frames.len() == 1;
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
            (bone, turning([up, if at == 0 || is_one_pose { left } else { squared(left) }], [Vec3::Y, Vec3::X]))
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

    /// As it is in the stances in which heel and toes are lowest together, but pointing ahead.
    fn foot(&self, side: Side) -> (usize, Quat) {
        let (leg, toes) = (self.rig.leg(side), self.rig.humanoid().get(Role::Toes(side)));
        let foot = leg.end;
        let stands = |frame: &&ModelPose| {
            (frame[leg.lower].position - frame[foot].position).normalize_or_zero().y > STANDING_SHIN
        };
        let mut frames: Vec<&ModelPose> = self.frames.iter().filter(stands).collect();
        if frames.is_empty() {
            frames.extend(&self.frames);
        }
        let height = |frame: &ModelPose| frame[foot].position.y.midpoint(frame[toes.unwrap_or(foot)].position.y);
        let floor = quantile(frames.iter().map(|frame| height(frame)), LEAST_TIME_FLAT);
        frames.retain(|frame| height(frame) <= floor + DOWN * self.rig.leg_length);
        let relaxed = toes.and_then(|toes| Some((toes, self.relaxed_toes(foot, toes, frames.first()?)?)));
        let ahead = frames.iter().map(|frame| {
            let facing = self.across(frame, Role::UpperLeg).cross(Vec3::Y);
            let pointing = toes.map(|toes| project_onto_floor(frame[toes].position - frame[foot].position));
            let pointing = pointing.filter(|it| it.length() > SHORTEST_BONE * self.rig.leg_length).unwrap_or(facing);
            let heel_down = relaxed.map(|(toes, relaxed)| frame[toes].rotation * relaxed.conjugate());
            let is_on_tiptoe = |flat: &Quat| {
                let to_toes = frame[toes.unwrap_or(foot)].position - frame[foot].position;
                (*flat * frame[foot].rotation.conjugate() * to_toes).y > to_toes.y
            };
            let flat = heel_down.filter(is_on_tiptoe).unwrap_or(frame[foot].rotation);
            Quat::from_rotation_y(angle_about(Vec3::Y, pointing, Vec3::Z)) * flat
        });
        (foot, mean(ahead))
    }

    /// The toes' rotation against the foot's while they are in the air. A runner's heel may never come down, and
    /// then only the bend of the toes shows how far it is up.
    fn relaxed_toes(&self, foot: usize, toes: usize, stance: &ModelPose) -> Option<Quat> {
        let lifted = stance[toes].position.y + LIFTED * self.rig.leg_length;
        let in_the_air = self.frames.iter().filter(|frame| frame[toes].position.y > lifted);
        let bends: Vec<Quat> =
            in_the_air.map(|frame| frame[foot].rotation.conjugate() * frame[toes].rotation).collect();
        // `Quat::angle_between` is noise below 0.03 degrees, and each processor's noise would choose another frame.
        let half_angle = |turn: Quat| turn.xyz().length().atan2(turn.w.abs());
        let spread = |bend: &Quat| bends.iter().map(|other| half_angle(other.conjugate() * *bend)).sum::<f32>();
        bends.iter().map(|bend| (spread(bend), *bend)).min_by(|one, other| one.0.total_cmp(&other.0)).map(|it| it.1)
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
