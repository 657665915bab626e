//! What a BVH file does not say: which way is up, and whether the root's position counts from its offset.

use std::f32::consts::FRAC_PI_2;

use glam::{Quat, Vec3};
use understudy_motion::{Clip, Curve, Error, Skeleton, Transform};

/// Poses of a take that are looked at.
const SAMPLES: u8 = 9;
/// How many times taller than it is deep a standing body is, even in mid-stride.
const STANDING: f32 = 1.2;
/// The same for offsets that make a body, and not a heap of bones along one axis.
const RESTING: f32 = 2.0;
/// Heights of the body, from zero, within which its lowest joint is on the floor.
const ON_THE_FLOOR: f32 = 0.15;
/// Lengths of a lying body above zero at which its lowest joint is, with the flesh below it.
const LYING_HEIGHTS: std::ops::Range<f32> = -0.02..0.1;

/// The format says Y, but Blender writes Z.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Up {
    Y = 1,
    Z = 2,
}

impl Up {
    fn other(self) -> Self {
        if self == Self::Y { Self::Z } else { Self::Y }
    }

    fn of(self, vector: Vec3) -> f32 {
        vector[self as usize]
    }

    fn to_y(self) -> Quat {
        if self == Self::Z { Quat::from_rotation_x(-FRAC_PI_2) } else { Quat::IDENTITY }
    }
}

/// The box round a pose's joints.
struct Bounds {
    low: Vec3,
    size: Vec3,
}

impl Bounds {
    fn of(skeleton: &Skeleton, pose: &[Transform]) -> Self {
        let joints: Vec<Vec3> = skeleton.world_matrices(pose).iter().map(|matrix| matrix.w_axis.truncate()).collect();
        // A node above the hips may stay at the origin while the body walks away.
        let is_limb_or_trunk = |bone: &usize| skeleton.bones()[*bone].parent.is_some() || joints.len() <= 2;
        let joints = (0..joints.len()).filter(is_limb_or_trunk).map(|bone| joints[bone]);
        let (low, high) = (joints.clone().fold(Vec3::MAX, Vec3::min), joints.fold(Vec3::MIN, Vec3::max));
        Self { low, size: high - low }
    }

    fn all_over(skeleton: &Skeleton, take: &Clip) -> Vec<Self> {
        let time = |sample: u8| take.duration * f32::from(sample) / f32::from(SAMPLES - 1);
        (0..SAMPLES).map(|sample| Self::of(skeleton, &take.pose(skeleton, time(sample)))).collect()
    }

    fn is_tall(&self, up: Up, ratio: f32) -> bool {
        up.of(self.size) > ratio * up.other().of(self.size)
    }

    fn stands(&self, up: Up) -> bool {
        self.is_tall(up, STANDING) && up.of(self.low).abs() < ON_THE_FLOOR * up.of(self.size)
    }

    fn lies(&self, up: Up) -> bool {
        LYING_HEIGHTS.contains(&(up.of(self.low) / self.size.max_element()))
    }
}

/// The skeleton, upright in a world that has Y up, and the axis that is up in the take.
pub(super) fn stand(skeleton: &Skeleton, take: &mut Clip) -> Result<(Skeleton, Up), Error> {
    let rest = Bounds::of(skeleton, &skeleton.rest_pose());
    let rest_up = [Up::Y, Up::Z].into_iter().find(|&up| rest.is_tall(up, RESTING));
    add_root_offset_if_buried(skeleton, take, rest_up.unwrap_or(Up::Y));

    let (poses, assumed) = (Bounds::all_over(skeleton, take), rest_up.unwrap_or(Up::Y));
    let stands_otherwise = 2 * poses.iter().filter(|pose| pose.stands(assumed.other())).count() > poses.len();
    let up = if stands_otherwise && !poses.iter().all(|pose| pose.lies(assumed)) { assumed.other() } else { assumed };

    let mut bones = skeleton.bones().to_vec();
    if rest_up.is_some_and(|rest_up| rest_up != up) {
        let rotation = up.to_y().conjugate() * assumed.to_y();
        for (index, top) in bones.iter_mut().enumerate().filter(|(_, bone)| bone.parent.is_none()) {
            hold_unkeyed(take, index, top.rest);
            top.rest = Transform { rotation, ..Transform::IDENTITY } * top.rest;
        }
    }
    Ok((Skeleton::new(bones, Transform { rotation: up.to_y(), ..Transform::IDENTITY })?, up))
}

/// Keeps a change to a bone's rest out of the take.
fn hold_unkeyed(take: &mut Clip, bone: usize, rest: Transform) {
    let at = take.tracks.partition_point(|track| track.bone < bone);
    if take.tracks.get(at).is_none_or(|track| track.bone != bone) {
        let rotation = Curve::constant(rest.rotation);
        take.tracks.insert(at, understudy_motion::Track { bone, rotation, ..Default::default() });
    }
    if take.tracks[at].translation.is_empty() {
        take.tracks[at].translation = Curve::constant(rest.translation);
    }
}

/// Most writers' positions replace the root's offset. Some count from it, which would bury the body to its hips.
fn add_root_offset_if_buried(skeleton: &Skeleton, take: &mut Clip, up: Up) {
    let mut poses = Bounds::all_over(skeleton, take);
    poses.sort_by(|one, other| up.of(one.low).total_cmp(&up.of(other.low)));
    let usual = &poses[poses.len() / 2];
    let Some(root) = take.tracks.iter_mut().find(|track| !track.translation.is_empty()) else { return };
    let (offset, depth) = (skeleton.bones()[root.bone].rest.translation, -up.of(usual.low));
    if depth > ON_THE_FLOOR * usual.size.max_element() && (up.of(offset) - depth).abs() < depth / 2.0 {
        root.translation = root.translation.keys().map(|(time, position)| (time, position + offset)).collect();
    }
}
