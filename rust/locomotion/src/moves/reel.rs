//! A clip as evenly spaced poses, in place.

use glam::{Quat, Vec3};
use understudy_motion::pose::{LocalPose, Rigid};
use understudy_motion::{Clip, Error, Marker, Rig, Role, RootMotion, Side};

use crate::feet::{Foot, Legs, Stand};

/// Frames a second.
const RATES: [f32; 2] = [30.0, 60.0];

#[derive(Clone, Debug)]
pub(crate) struct Reel {
    /// At least two.
    pub poses: Vec<LocalPose>,
    /// By frame, the travel that was taken out of them.
    path: Vec<Rigid>,
    /// Above zero.
    pub duration: f32,
    markers: Vec<Marker>,
}

impl Reel {
    /// `rig` is the one that `clip` is keyed on.
    pub(crate) fn new(clip: &Clip, rig: &Rig) -> Result<Self, Error> {
        let frames = rig.sample_local_poses(clip, 0.0..clip.duration, clip.frame_rate.clamp(RATES[0], RATES[1]))?;
        let (skeleton, last) = (rig.skeleton(), frames.last_frame());
        let hips = |frame| rig.model_of(frames.pose(frame), rig.hips()).position.with_y(0.0);
        let place = |frame: usize| match (clip.info.root_motion, rig.root()) {
            (RootMotion::RootBone, Some(root)) => {
                let pose = rig.to_rigid(&clip.pose(skeleton, frames.time(frame)));
                rig.model_of(&pose, root) * rig.rest_model()[root].inverse()
            }
            (RootMotion::Keep, _) if clip.info.stride_velocity != Vec3::ZERO => {
                Rigid { position: (hips(last) - hips(0)) * frame as f32 / last as f32, ..Rigid::IDENTITY }
            }
            _ => Rigid::IDENTITY,
        };
        let path: Vec<Rigid> = (0..=last).map(place).collect();

        // Sampling has folded the bones above the hips into those that hang from them. They go back to rest.
        let above_hips: Vec<usize> = skeleton.lineage(rig.hips()).skip(1).collect();
        let in_place = |(pose, place): (&LocalPose, &Rigid)| {
            let local = |(bone, parent): (usize, Option<usize>)| match parent {
                _ if above_hips.contains(&bone) => rig.rest_local()[bone],
                Some(parent) if !above_hips.contains(&parent) => pose[bone],
                _ => (*place * parent.map_or(Rigid::IDENTITY, |it| rig.rest_model()[it])).inverse() * pose[bone],
            };
            let mut pose = skeleton.bones().iter().map(|bone| bone.parent).enumerate().map(local).collect();
            rig.to_connected(&mut pose);
            pose
        };
        let poses = frames.poses().zip(&path).map(in_place).collect();
        Ok(Self { poses, path, duration: clip.duration.max(1e-3), markers: clip.info.markers.clone() })
    }

    /// One pose, with the feet flat under the hips: the mean of a `gait`, or else the rest with the arms down.
    pub(super) fn standing(gait: Option<&Self>, rig: &Rig, legs: &Legs) -> Self {
        let mut pose = rig.rest_local().clone();
        for (count, frame) in gait.iter().flat_map(|gait| &gait.poses).enumerate() {
            mix(&mut pose, frame.iter().copied(), 1.0 / (count + 1) as f32);
        }
        for side in Side::BOTH.into_iter().filter(|_| gait.is_none()) {
            let (arm, droop) = (rig.humanoid().bone(Role::UpperArm(side)), (75.0 - rig.arm_droop()).to_radians());
            rig.orient(&mut pose, arm, Quat::from_rotation_z(-side.sign() * droop) * rig.rest_model()[arm].rotation);
        }
        let stands =
            legs.feet(rig, rig.rest_local()).map(|foot: Foot| Stand { foot, ground: Rigid::IDENTITY, bearing: 1.0 });
        let stoop = rig.rest_model()[rig.hips()].position - rig.model_of(&pose, rig.hips()).position;
        rig.displace(&mut pose, rig.hips(), Rigid { position: stoop.with_y(0.0), ..Rigid::IDENTITY });
        legs.reach(rig, stands, stoop.y, &mut 0.0, 0.0, &mut pose);
        Self { poses: vec![pose; 2], path: vec![Rigid::IDENTITY; 2], duration: 1.0, markers: Vec::new() }
    }

    pub(super) fn reversed(mut self) -> Self {
        self.poses.reverse();
        self.markers.iter_mut().for_each(|marker| marker.time = self.duration - marker.time);
        self
    }

    pub(crate) fn first_pose(&self) -> &LocalPose {
        &self.poses[0]
    }

    /// Moves `pose` by `share` towards the one at `time`, which is held within the clip.
    pub(crate) fn mix_into(&self, pose: &mut LocalPose, time: f32, share: f32) {
        mix(pose, self.bones_at(time), share);
    }

    pub(crate) fn bones_at(&self, time: f32) -> impl Iterator<Item = Rigid> {
        let (frame, onward) = self.frame_at(time);
        self.poses[frame].iter().zip(self.poses[frame + 1].iter()).map(move |(&from, &to)| between(from, to, onward))
    }

    /// In the model's axes as they were at the start.
    pub(crate) fn travel(&self, from: f32, to: f32) -> Rigid {
        let [from, to] = [from, to].map(|time| {
            let (frame, onward) = self.frame_at(time);
            between(self.path[frame], self.path[frame + 1], onward)
        });
        from.inverse() * to
    }

    /// From the one time up to just before the other, which is the smaller if the clip has looped.
    pub(crate) fn markers_between(&self, from: f32, to: f32) -> impl Iterator<Item = &Marker> {
        let is_passed = move |time: f32| if from <= to { from <= time && time < to } else { from <= time || time < to };
        self.markers.iter().filter(move |marker| is_passed(marker.time))
    }

    pub(super) fn time(&self, frame: usize) -> f32 {
        self.duration * frame as f32 / (self.poses.len() - 1) as f32
    }

    fn frame_at(&self, time: f32) -> (usize, f32) {
        let last = self.poses.len() - 1;
        let place = (time / self.duration).clamp(0.0, 1.0) * last as f32;
        let frame = (place as usize).min(last - 1);
        (frame, place - frame as f32)
    }
}

/// Along the chord, which is far quicker than the arc, and as good between poses so near.
pub(crate) fn between(from: Rigid, to: Rigid, share: f32) -> Rigid {
    Rigid { rotation: from.rotation.lerp(to.rotation, share), position: from.position.lerp(to.position, share) }
}

fn mix(pose: &mut LocalPose, other: impl Iterator<Item = Rigid>, share: f32) {
    pose.iter_mut()
        .zip(other)
        .for_each(|(own, other)| *own = if share < 1.0 { between(*own, other, share) } else { other });
}
