//! Where the main joints of a body are in its file's world, by plain matrices. Nothing here depends on a rest pose.

use glam::{Mat4, Quat, Vec3};

use crate::transform::{Rigid, angle_about, unit};
use crate::{Clip, Rig, Role, Side, Track, Transform, cores};

/// A cosine, of 45 degrees: a body this near to an axis stands along it.
const STANDING: f32 = 0.7;
/// Leg lengths above the floor at which the hips of a lying body are, up to a bed. No hips are lower.
const LYING: std::ops::Range<f32> = 0.06..1.0;
/// Leg lengths above the floor at which an ankle bears weight.
const SUPPORTING: std::ops::Range<f32> = -0.15..0.35;

/// One pose, in metres.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Joints {
    /// Left and right; shoulder, elbow and wrist.
    pub arms: [[Vec3; 3]; 2],
    /// Left and right; hip, knee and ankle.
    pub legs: [[Vec3; 3]; 2],
}

impl Joints {
    /// The roles of the bones that [`Self::limb_bones`] gives.
    pub(crate) fn limb_roles() -> impl Iterator<Item = Role> {
        let limbs = [[Role::UpperArm, Role::LowerArm], [Role::UpperLeg, Role::LowerLeg]];
        limbs.into_iter().flat_map(|roles| Side::BOTH.into_iter().flat_map(move |side| roles.map(|role| role(side))))
    }

    /// `world` has each bone's matrix.
    pub(crate) fn of(rig: &Rig, world: &[Mat4]) -> Self {
        let limbs = |roles: [fn(Side) -> Role; 3]| {
            Side::BOTH.map(|side| roles.map(|role| world[rig.humanoid().bone(role(side))].w_axis.truncate()))
        };
        Self {
            arms: limbs([Role::UpperArm, Role::LowerArm, Role::Hand]),
            legs: limbs([Role::UpperLeg, Role::LowerLeg, Role::Foot]),
        }
    }

    pub(crate) fn in_pose(rig: &Rig, pose: &[Transform]) -> Self {
        Self::of(rig, &rig.skeleton().world_matrices(pose))
    }

    pub(crate) fn over_time(rig: &Rig, clip: &Clip, times: impl Iterator<Item = f32>) -> Vec<Self> {
        play_body(rig, clip, times, |_, world| Self::of(rig, world))
    }

    pub(crate) fn hip_centre(&self) -> Vec3 {
        self.legs[0][0].midpoint(self.legs[1][0])
    }

    /// From between the hips to between the shoulders.
    pub(crate) fn trunk(&self) -> Vec3 {
        self.arms[0][0].midpoint(self.arms[1][0]) - self.hip_centre()
    }

    /// From the right shoulder to the left.
    pub(crate) fn shoulder_line(&self) -> Vec3 {
        self.arms[0][0] - self.arms[1][0]
    }

    pub(crate) fn hip_line(&self) -> Vec3 {
        self.legs[0][0] - self.legs[1][0]
    }

    /// Radians about the trunk, from the line of the hips to that of the shoulders.
    pub(crate) fn waist_twist(&self) -> f32 {
        angle_about(self.trunk().normalize_or(Vec3::Y), self.hip_line(), self.shoulder_line())
    }

    /// Each from its joint to the next.
    pub(crate) fn limb_bones(&self) -> impl Iterator<Item = Vec3> + use<> {
        self.arms.into_iter().chain(self.legs).flat_map(|[top, middle, end]| [middle - top, end - middle])
    }

    pub(crate) fn leg_length(&self) -> f32 {
        self.legs.iter().map(|[hip, knee, ankle]| hip.distance(*knee) + knee.distance(*ankle)).sum::<f32>() / 2.0
    }

    /// In leg lengths, above zero.
    pub(crate) fn hip_height(&self) -> f32 {
        self.hip_centre().y / self.leg_length()
    }

    pub(crate) fn turned(&self, rotation: Quat) -> Self {
        self.map(|joint| rotation * joint)
    }

    pub(crate) fn moved(&self, change: Rigid) -> Self {
        self.map(|joint| change.apply(joint))
    }

    pub(crate) fn mirrored(&self) -> Self {
        let Self { arms, legs } = self.map(|joint| joint.with_x(-joint.x));
        Self { arms: [arms[1], arms[0]], legs: [legs[1], legs[0]] }
    }

    fn map(&self, change: impl Fn(Vec3) -> Vec3) -> Self {
        let [arms, legs] = [self.arms, self.legs].map(|limbs| limbs.map(|limb| limb.map(&change)));
        Self { arms, legs }
    }
}

/// What `look` makes of each frame's number and its bones' matrices in the world. Only the trunk's and the limbs' are
/// filled in.
pub(crate) fn play_body<T: Send>(
    rig: &Rig,
    clip: &Clip,
    times: impl Iterator<Item = f32>,
    look: impl Fn(usize, &[Mat4]) -> T + Sync,
) -> Vec<T> {
    let (skeleton, placement) = (rig.skeleton(), rig.skeleton().placement().to_matrix());
    let tracks: Vec<&Track> = clip.tracks.iter().filter(|track| rig.body.contains(&track.bone)).collect();
    let times: Vec<f32> = times.collect();
    cores::by_stretch(times.len(), |frames| {
        let mut pose = skeleton.rest_pose();
        let mut world = vec![Mat4::IDENTITY; pose.len()];
        let seen = frames.map(|frame| {
            tracks.iter().for_each(|track| track.write(times[frame], &mut pose[track.bone]));
            for &bone in &rig.body {
                let local = Transform { rotation: unit(pose[bone].rotation), ..pose[bone] };
                world[bone] = rig.parent(bone).map_or(placement, |parent| world[parent]) * local.to_matrix();
            }
            look(frame, &world)
        });
        seen.collect()
    })
}

/// Whether the world's Y is up for this body, although its rest pose stands along `rest_up`.
///
/// A body that lies on one floor can seem to stand on the other. Then the floor that it never sinks into is the true one.
pub(crate) fn stands_in_the_world(frames: &[Joints], rest_up: Vec3) -> bool {
    let height = |joints: &Joints, joint: Vec3, up: Vec3| joint.dot(up) / joints.leg_length();
    let ever_stands = |up: Vec3| {
        frames.iter().any(|joints| {
            let body = (joints.trunk() + joints.hip_centre() - joints.legs[0][2]).normalize_or_zero();
            body.dot(up) > STANDING && joints.legs.iter().any(|leg| SUPPORTING.contains(&height(joints, leg[2], up)))
        })
    };
    let hip_heights = |up: Vec3| frames.iter().map(move |joints| height(joints, joints.hip_centre(), up));
    let frames_sunk = |up: Vec3| hip_heights(up).filter(|&height| height < LYING.start).count();
    match (ever_stands(Vec3::Y), ever_stands(rest_up)) {
        (false, _) => false,
        (true, false) => !hip_heights(rest_up).all(|height| LYING.contains(&height)),
        (true, true) => frames_sunk(Vec3::Y) < frames_sunk(rest_up),
    }
}
