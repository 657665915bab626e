use crate::transform::Rigid;

/// Evenly spaced poses of local transforms: the form in which motion is worked on. It has at least two frames.
#[derive(Clone, Debug)]
pub(crate) struct Motion {
    /// Seconds from the first frame to the last.
    pub duration: f32,
    bone_count: usize,
    poses: Vec<Rigid>,
}

impl Motion {
    pub(crate) fn holding(pose: &[Rigid], frame_count: usize, duration: f32) -> Self {
        Self { duration, bone_count: pose.len(), poses: pose.repeat(frame_count) }
    }

    pub(crate) fn frame_count(&self) -> usize {
        self.poses.len() / self.bone_count
    }

    pub(crate) fn last_frame(&self) -> usize {
        self.frame_count() - 1
    }

    /// Seconds between frames.
    pub(crate) fn step(&self) -> f32 {
        self.duration / self.last_frame() as f32
    }

    pub(crate) fn time(&self, frame: usize) -> f32 {
        (f64::from(self.duration) * frame as f64 / self.last_frame() as f64) as f32
    }

    pub(crate) fn end_at(&mut self, frame: usize) {
        self.duration = self.time(frame);
        self.poses.truncate((frame + 1) * self.bone_count);
    }

    pub(crate) fn pose(&self, frame: usize) -> &[Rigid] {
        &self.poses[frame * self.bone_count..][..self.bone_count]
    }

    pub(crate) fn pose_mut(&mut self, frame: usize) -> &mut [Rigid] {
        &mut self.poses[frame * self.bone_count..][..self.bone_count]
    }

    pub(crate) fn poses(&self) -> std::slice::ChunksExact<'_, Rigid> {
        self.poses.chunks_exact(self.bone_count)
    }

    pub(crate) fn poses_mut(&mut self) -> std::slice::ChunksExactMut<'_, Rigid> {
        self.poses.chunks_exact_mut(self.bone_count)
    }
}
