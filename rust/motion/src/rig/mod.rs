//! A humanoid skeleton, measured and stood in model space.

mod anatomy;
mod grip;
mod sketch;
mod stand_in;
mod units;

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use glam::{Mat3, Quat, Vec3};

use self::stand_in::StandIn;
use self::units::{ToRigid, Units};
use crate::pose::{self, Frames, LocalPose, ModelPose};
use crate::transform::{Rigid, project_onto_floor};
use crate::{BodyShape, Clip, Deformity, Error, Humanoid, Role, Side, Skeleton, Skin, Transform, cores, limits};

/// Metres. This allows for a file in any wrong unit, and keeps squares of lengths well within a float.
const LEG_LENGTHS: Range<f32> = 1e-4..1e5;
/// Leg lengths from the floor within which a bone above the hips is a root, and not a centre of mass.
const ROOT_HEIGHT: f32 = 0.2;
/// Leg lengths. A bone further away than this is broken: a float cannot hold a pose out there.
const FURTHEST: f32 = 1e6;
/// A cosine, of 11 degrees. Rigs are built along an axis, and so little off it is the body's own asymmetry.
const ALONG_AN_AXIS: f32 = 0.98;
/// Leg lengths above zero at which the lowest joint of a standing foot may be, up to the ankle of a chibi.
const SOLE_HEIGHTS: Range<f32> = -0.1..0.45;
/// Leg lengths of flesh below that joint, for a rig that does not show where its floor is.
const SOLE_THICKNESS: f32 = 0.03;
/// Leg lengths. Hips further than this from the origin were placed there, and are not just leaning.
const OFF_CENTRE: f32 = 0.3;

/// A skeleton that is ready to give or take motion.
#[derive(Clone, Debug)]
pub struct Rig {
    skeleton: Skeleton,
    humanoid: Humanoid,
    pub(crate) units: Units,
    world_to_model: Rigid,
    stand_in: Option<Box<StandIn>>,
    /// The trunk and the limbs with all above them, parents first: no fingers, face or clothes.
    pub(crate) body: Vec<usize>,
    pub(crate) rest_local: LocalPose,
    pub(crate) rest_model: ModelPose,
    pub(crate) leg_length: f32,
    /// How many bones at the end of the skeleton stand in for hands that the character lacks.
    pub(crate) added_bones: usize,
    /// Whether this rest pose was worked out from a stance.
    pub(crate) was_in_a_stance: bool,
    /// The names of those that its meshes have.
    pub(crate) blend_shapes: Arc<[String]>,
    /// Clones share it, so that it is made once.
    shape: Arc<OnceLock<BodyShape>>,
}

impl Rig {
    pub(crate) fn with_roles(skeleton: Skeleton, humanoid: Humanoid) -> Result<Self, Error> {
        let positions = skeleton.rest_positions();
        let at = |role: Role| positions[humanoid.bone(role)];
        let leg = |side| {
            at(Role::UpperLeg(side)).distance(at(Role::LowerLeg(side)))
                + at(Role::LowerLeg(side)).distance(at(Role::Foot(side)))
        };
        let leg_length = (leg(Side::Left) + leg(Side::Right)) / 2.0;
        if !LEG_LENGTHS.contains(&leg_length) {
            return Err(Error::Misshapen(Deformity::LegLength { metres: leg_length }));
        }
        let world_to_model = stand(&humanoid, &positions, leg_length)?;
        let units = Units::new(&skeleton, world_to_model);
        let mut rest_local = positions.iter().map(|_| Rigid::IDENTITY).collect();
        ToRigid::new(&skeleton, world_to_model).convert(&skeleton.rest_pose(), &mut rest_local);
        let joints = humanoid.roles().filter(|(role, _)| !matches!(role, Role::Finger(..)));
        let body: BTreeSet<usize> = joints.flat_map(|(_, bone)| skeleton.lineage(bone)).collect();
        let mut rig = Self {
            skeleton,
            humanoid,
            units,
            world_to_model,
            stand_in: None,
            body: body.into_iter().collect(),
            rest_local,
            rest_model: ModelPose::default(),
            leg_length,
            added_bones: 0,
            was_in_a_stance: false,
            blend_shapes: Arc::default(),
            shape: Arc::default(),
        };
        rig.rest_model = rig.model_pose(&rig.rest_local);
        let is_in_range = |bone: usize| rig.rest_offset(rig.hips(), bone).length() < FURTHEST * leg_length;
        if let Some((role, _)) = rig.humanoid.roles().find(|&(_, bone)| rig.body.contains(&bone) && !is_in_range(bone))
        {
            return Err(Error::Misshapen(Deformity::OutOfProportion(role)));
        }
        rig.check_limbs()?;
        rig.stand_in = StandIn::of(&rig)?;
        Ok(rig)
    }

    /// The same rig, on which a take's expressions go to the blend shapes of these names.
    pub fn with_blend_shapes(self, names: impl IntoIterator<Item = String>) -> Self {
        Self { blend_shapes: names.into_iter().collect(), ..self }
    }

    /// The same rig, with the body that `skin` shows. Its bones are those of this rig's skeleton.
    pub fn with_skin(mut self, skin: &Skin) -> Self {
        if !skin.is_empty() {
            self.shape = Arc::new(BodyShape::measure(skin, &self).into());
            if let Some(stand_in) = &mut self.stand_in {
                stand_in.rig.shape = self.shape.clone();
            }
        }
        self
    }

    /// Without a skin, it is an average body in this rig's proportions.
    pub fn shape(&self) -> &BodyShape {
        let rig = self.connected();
        rig.shape.get_or_init(|| BodyShape::average(rig))
    }

    pub fn skeleton(&self) -> &Skeleton {
        &self.skeleton
    }

    pub fn humanoid(&self) -> &Humanoid {
        &self.humanoid
    }

    /// Thigh and shin together, in metres: the measure of a character's size.
    pub fn leg_length(&self) -> f32 {
        self.leg_length
    }

    pub fn rest_local(&self) -> &LocalPose {
        &self.rest_local
    }

    pub fn rest_model(&self) -> &ModelPose {
        &self.rest_model
    }

    /// The bone that carries root motion: the nearest one above the hips that rests on the floor.
    pub fn root(&self) -> Option<usize> {
        let above_hips = self.skeleton.lineage(self.hips()).skip(1);
        above_hips.into_iter().find(|&bone| self.rest_model[bone].position.y.abs() < ROOT_HEIGHT * self.leg_length)
    }

    /// A velocity in this rig's world, as it would be for `other`.
    pub fn scale_velocity_to(&self, other: &Self, velocity: Vec3) -> Vec3 {
        other.model_to_world() * (self.world_to_model.rotation * velocity) * other.leg_length / self.leg_length
    }

    /// The bones that clips may key.
    pub(crate) fn own_bone_count(&self) -> usize {
        self.skeleton.bones().len() - self.added_bones
    }

    /// The world is the space in which the skeleton is placed.
    pub fn world_to_model(&self) -> Rigid {
        self.world_to_model
    }

    pub(crate) fn model_to_world(&self) -> Quat {
        self.world_to_model.rotation.conjugate()
    }

    /// Whether the rest pose stood on the world's floor already.
    pub(crate) fn rests_on_the_floor(&self) -> bool {
        self.world_to_model.position.y == 0.0
    }

    pub fn hips(&self) -> usize {
        self.humanoid.bone(Role::Hips)
    }

    pub(crate) fn parent(&self, bone: usize) -> Option<usize> {
        self.skeleton.bones()[bone].parent
    }

    /// For a single pose. A loop over frames keeps one buffer, and calls [`pose::local_to_model`].
    pub(crate) fn model_pose(&self, local: &LocalPose) -> ModelPose {
        let mut model = ModelPose::default();
        pose::local_to_model(&self.skeleton, local, &mut model);
        model
    }

    /// Updates the [`Self::body`] alone. The rest of `model` stays as it is.
    pub(crate) fn pose_body(&self, local: &LocalPose, model: &mut ModelPose) {
        pose::local_to_model_for(&self.skeleton, &self.body, local, model);
    }

    pub fn model_of(&self, local: &LocalPose, bone: usize) -> Rigid {
        pose::model_transform(&self.skeleton, local, bone)
    }

    /// In model space.
    pub fn rotation_of(&self, local: &LocalPose, bone: usize) -> Quat {
        pose::model_rotation(&self.skeleton, local, bone)
    }

    pub(crate) fn parent_model_of(&self, local: &LocalPose, bone: usize) -> Rigid {
        self.parent(bone).map_or(Rigid::IDENTITY, |parent| self.model_of(local, parent))
    }

    /// Moves `bone`, and all that hangs from it, by `change` in model space.
    pub fn displace(&self, local: &mut LocalPose, bone: usize, change: Rigid) {
        let parent = self.parent_model_of(local, bone);
        local[bone] = parent.inverse() * change * parent * local[bone];
    }

    /// Turns `bone` about its own joint until it has `rotation` in model space.
    pub fn orient(&self, local: &mut LocalPose, bone: usize, rotation: Quat) {
        pose::set_model_rotation(&self.skeleton, local, bone, rotation);
    }

    /// A pose in the skeleton's own units, as local transforms in metres.
    pub fn to_rigid(&self, pose: &[Transform]) -> LocalPose {
        let mut local = self.rest_local.clone();
        ToRigid::new(&self.skeleton, self.world_to_model).convert(pose, &mut local);
        local
    }

    /// The inverse of [`Self::to_rigid`].
    pub fn to_native_pose(&self, local: &LocalPose) -> LocalPose<Transform> {
        local.iter().enumerate().map(|(bone, &local)| self.to_native(bone, local)).collect()
    }

    /// One bone's part of [`Self::to_native_pose`].
    pub fn to_native(&self, bone: usize, local: Rigid) -> Transform {
        let translation = self.units.native_translation(bone, local.position);
        Transform {
            translation,
            rotation: self.units.native_rotation(bone, local.rotation),
            ..self.skeleton.bones()[bone].rest
        }
    }

    /// The rotation of [`Self::to_native`], which is all that most bones need.
    pub fn native_rotation(&self, bone: usize, rotation: Quat) -> Quat {
        self.units.native_rotation(bone, rotation)
    }

    /// Samples those `seconds` of `clip`, which is keyed on this rig, both ends included.
    ///
    /// The bones above the hips are folded into what hangs from them, so that the hips' local transform is their
    /// place in the model, wherever the file kept its travel and sway.
    pub fn sample_local_poses(&self, clip: &Clip, seconds: Range<f32>, frame_rate: f32) -> Result<Frames, Error> {
        let (bones, duration) = (self.skeleton.bones(), seconds.end - seconds.start);
        let count = limits::frame_count(duration, frame_rate, bones.len())?;
        let mut motion = Frames::holding(&self.rest_local, count, duration);
        let times: Vec<f32> = (0..count).map(|frame| seconds.start + motion.time(frame)).collect();
        let mut above_hips: Vec<usize> = self.skeleton.lineage(self.hips()).skip(1).collect();
        above_hips.reverse();
        let folds: Vec<_> =
            above_hips.iter().map(|&bone| (bone, self.skeleton.children(bone).collect::<Vec<_>>())).collect();
        let sampled = cores::in_place(motion.poses_mut().into_slice(), |first, poses| {
            let mut native = LocalPose::at_rest(&self.skeleton);
            let mut to_rigid = ToRigid::new(&self.skeleton, self.world_to_model);
            for (local, &time) in poses.iter_mut().zip(&times[first..]) {
                pose::sample(clip, time, &mut native);
                to_rigid.convert(&native, local);
                let sane = |bone: usize| {
                    native[bone].is_finite() && local[bone].position.length() < FURTHEST * self.leg_length
                };
                if let Some(bone) = (0..bones.len()).find(|&bone| !sane(bone)) {
                    return Err(Error::NotFinite(bones[bone].name.clone()));
                }
                for (bone, children) in &folds {
                    let folded = std::mem::replace(&mut local[*bone], Rigid::IDENTITY);
                    children.iter().for_each(|&child| local[child] = folded * local[child]);
                }
            }
            Ok(())
        });
        sampled.into_iter().collect::<Result<(), _>>()?;
        Ok(motion)
    }

    /// This rig's mirror image, to go with mirrored motion. It can give motion but not take it.
    pub(crate) fn mirrored(&self) -> Self {
        Self {
            humanoid: self.humanoid.mirrored(),
            rest_local: self.rest_local.iter().map(|bone| bone.mirrored()).collect(),
            rest_model: self.rest_model.iter().map(|bone| bone.mirrored()).collect(),
            shape: Arc::new(self.shape().mirrored().into()),
            ..self.clone()
        }
    }
}

/// The transform that stands a rest pose upright on the floor, facing +Z.
fn stand(humanoid: &Humanoid, positions: &[Vec3], leg_length: f32) -> Result<Rigid, Error> {
    let at = |role: Role| positions[humanoid.bone(role)];
    let across = |role: fn(Side) -> Role| at(role(Side::Left)) - at(role(Side::Right));
    let feet = at(Role::Foot(Side::Left)).midpoint(at(Role::Foot(Side::Right)));
    let up = nearest_axis(at(Role::Head) - feet);
    let left = (across(Role::UpperLeg) + across(Role::UpperArm)).reject_from(up).try_normalize();
    let left = left.ok_or(Error::Misshapen(Deformity::NoWidth))?;
    let left = if left.dot(nearest_axis(left)) > ALONG_AN_AXIS { nearest_axis(left) } else { left };
    let rotation = Quat::from_mat3(&Mat3::from_cols(left, up, left.cross(up))).conjugate();

    let soles = Side::BOTH.into_iter().flat_map(|side| [Role::Foot(side), Role::Toes(side)]);
    let lowest =
        soles.filter_map(|role| humanoid.get(role)).map(|bone| positions[bone].dot(up)).fold(f32::MAX, f32::min);
    let on_the_floor = SOLE_HEIGHTS.contains(&(lowest / leg_length));
    let floor = if on_the_floor { 0.0 } else { lowest - SOLE_THICKNESS * leg_length };
    let beside_origin = project_onto_floor(rotation * at(Role::Hips));
    let centre = if beside_origin.length() > OFF_CENTRE * leg_length { beside_origin } else { Vec3::ZERO };
    Ok(Rigid { rotation, position: -centre.with_y(floor) })
}

fn nearest_axis(direction: Vec3) -> Vec3 {
    let axis = direction.abs().max_position();
    Vec3::AXES[axis] * direction[axis].signum()
}
