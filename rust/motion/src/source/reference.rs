//! A rest pose from another file.

use glam::Mat4;

use super::contents::Source;
use crate::names::plain;
use crate::{Error, Humanoid, Mismatch, Role, Side, Skeleton, Transform};

/// Radians by which a forearm or a shin may point another way in its parent's axes, on two builds of one rig.
const OTHER_AXES: f32 = 0.2;

/// The character on which a clip was made, standing at rest.
#[derive(Clone, Debug)]
pub struct Reference {
    pub(super) name: String,
    pub(super) skeleton: Skeleton,
}

impl Reference {
    /// This rest, on the bones of `source`. They keep their own lengths, so the two may differ in size.
    pub(super) fn pose_for(&self, source: &Source, humanoid: &Humanoid) -> Result<Vec<Transform>, Error> {
        let (skeleton, theirs) = (&source.skeleton, self.skeleton.bones());
        let counterparts = self.counterparts(skeleton);
        let (file, name) = (|| self.name.clone(), |bone: usize| skeleton.bones()[bone].name.clone());
        let lacks = |bone| Error::Mismatch(Mismatch::ReferenceLacksBone { file: file(), bone: name(bone) });
        let counterpart = |bone: usize| counterparts[bone].ok_or_else(|| lacks(bone));
        let hips = humanoid.bone(Role::Hips);
        let mut pose = skeleton.rest_pose();
        for bone in (0..pose.len()).filter(|&bone| !skeleton.is_below(hips, bone)) {
            pose[bone].rotation = counterparts[bone].map_or(pose[bone].rotation, |other| theirs[other].rest.rotation);
        }
        for (role, bone) in humanoid.roles().filter(|found| found.0.is_required()) {
            let turned = pose[bone].translation.angle_between(theirs[counterpart(bone)?].rest.translation);
            if matches!(role, Role::LowerArm(_) | Role::LowerLeg(_)) && turned > OTHER_AXES {
                return Err(Error::Mismatch(Mismatch::ReferenceHasOtherAxes { file: file(), bone: name(bone) }));
            }
        }

        let (own, other) = (skeleton.world_matrices(&pose), self.skeleton.world_matrices(&self.skeleton.rest_pose()));
        let [thigh, knee] = [Role::UpperLeg, Role::LowerLeg].map(|role| humanoid.bone(role(Side::Left)));
        let scale = own[thigh].w_axis.distance(own[knee].w_axis)
            / other[counterpart(thigh)?].w_axis.distance(other[counterpart(knee)?].w_axis);
        let standing = Transform::from_matrix(other[counterpart(hips)?]);
        let mut placed: Vec<Option<Mat4>> = vec![None; pose.len()];
        let own_scale = Transform::from_matrix(own[hips]).scale;
        placed[hips] =
            Some(Transform { translation: standing.translation * scale, scale: own_scale, ..standing }.to_matrix());
        Ok(skeleton.resting_in(&pose)?.pose_through(&placed).expect("the hips are placed"))
    }

    /// By bone, the one of that name here. Some rigs repeat names on both hands, so one under the same parent is best.
    fn counterparts(&self, skeleton: &Skeleton) -> Vec<Option<usize>> {
        let names: Vec<String> = self.skeleton.bones().iter().map(|bone| plain(&bone.name)).collect();
        let mut found: Vec<Option<usize>> = Vec::new();
        for bone in skeleton.bones() {
            let (name, parent) = (plain(&bone.name), bone.parent.and_then(|parent| found[parent]));
            let namesakes = (0..names.len()).filter(|&other| names[other] == name);
            found.push(namesakes.min_by_key(|&other| self.skeleton.bones()[other].parent != parent));
        }
        found
    }
}
