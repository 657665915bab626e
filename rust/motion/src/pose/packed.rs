//! Motion that is only read from now on.

use glam::{Quat, Vec3};

use super::{Frames, LocalPose};

/// The same poses as some [`Frames`], in half the memory or less: most bones only turn, and many do nothing.
#[derive(Clone, Debug)]
pub(crate) struct PackedFrames {
    duration: f32,
    frame_count: usize,
    first: LocalPose,
    rotations: Channel<Quat>,
    positions: Channel<Vec3>,
}

#[derive(Clone, Debug)]
struct Channel<T> {
    /// Those in which it changes.
    bones: Vec<usize>,
    /// By frame, and then by those bones.
    values: Vec<T>,
}

impl<T: Copy + PartialEq> Channel<T> {
    fn of(motion: &Frames, value: impl Fn(&LocalPose, usize) -> T) -> Self {
        let first = motion.pose(0);
        let mut changes = vec![false; first.len()];
        for pose in motion.poses() {
            changes.iter_mut().enumerate().for_each(|(bone, it)| *it |= value(pose, bone) != value(first, bone));
        }
        let bones: Vec<usize> = (0..first.len()).filter(|&bone| changes[bone]).collect();
        let mut values = Vec::with_capacity(bones.len() * motion.frame_count());
        motion.poses().for_each(|pose| values.extend(bones.iter().map(|&bone| value(pose, bone))));
        Self { bones, values }
    }

    fn in_frame(&self, frame: usize) -> impl Iterator<Item = (usize, T)> {
        self.bones.iter().copied().zip(self.values[frame * self.bones.len()..].iter().copied())
    }
}

impl PackedFrames {
    pub(crate) fn of(motion: &Frames) -> Self {
        Self {
            duration: motion.duration(),
            frame_count: motion.frame_count(),
            first: motion.pose(0).clone(),
            rotations: Channel::of(motion, |pose, bone| pose[bone].rotation),
            positions: Channel::of(motion, |pose, bone| pose[bone].position),
        }
    }

    pub(crate) fn duration(&self) -> f32 {
        self.duration
    }

    pub(crate) fn frame_count(&self) -> usize {
        self.frame_count
    }

    /// Seconds between frames.
    pub(crate) fn step(&self) -> f32 {
        self.duration / (self.frame_count - 1) as f32
    }

    pub(crate) fn pose(&self, frame: usize) -> LocalPose {
        let mut pose = self.first.clone();
        self.rotations.in_frame(frame).for_each(|(bone, rotation)| pose[bone].rotation = rotation);
        self.positions.in_frame(frame).for_each(|(bone, position)| pose[bone].position = position);
        pose
    }

    pub(crate) fn poses(&self) -> impl Iterator<Item = LocalPose> {
        (0..self.frame_count).map(|frame| self.pose(frame))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pose::Rigid;

    #[test]
    fn every_pose_comes_back_and_still_bones_take_no_room() {
        let mut motion = Frames::holding(&[Rigid::IDENTITY; 4].into_iter().collect(), 5, 1.0);
        motion.pose_mut(2)[1].rotation = Quat::from_rotation_x(1.0);
        motion.pose_mut(0)[3].rotation = Quat::from_rotation_y(1.0);
        motion.pose_mut(4)[2].position = Vec3::X;
        let packed = PackedFrames::of(&motion);
        assert!(packed.poses().eq(motion.poses().cloned()));
        assert_eq!((packed.rotations.values.len(), packed.positions.values.len()), (10, 5));
    }
}
