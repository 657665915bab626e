//! Motion as a pose for each frame.

use super::buffers::LocalPose;

/// Evenly spaced poses: the form in which motion is worked on. It has at least two frames.
#[derive(Clone, Debug)]
pub struct Frames {
    duration: f32,
    poses: Vec<LocalPose>,
}

impl Frames {
    pub(crate) fn holding(pose: &LocalPose, frame_count: usize, duration: f32) -> Self {
        Self { duration, poses: vec![pose.clone(); frame_count] }
    }

    /// Seconds from the first frame to the last.
    pub fn duration(&self) -> f32 {
        self.duration
    }

    pub fn frame_count(&self) -> usize {
        self.poses.len()
    }

    pub fn last_frame(&self) -> usize {
        self.frame_count() - 1
    }

    /// Seconds between frames.
    pub fn step(&self) -> f32 {
        self.duration / self.last_frame() as f32
    }

    pub fn time(&self, frame: usize) -> f32 {
        (f64::from(self.duration) * frame as f64 / self.last_frame() as f64) as f32
    }

    pub(crate) fn end_at(&mut self, frame: usize) {
        self.duration = self.time(frame);
        self.poses.truncate(frame + 1);
    }

    /// Adds a frame, which makes the motion a step longer.
    pub(crate) fn push(&mut self, pose: LocalPose) {
        self.duration += self.step();
        self.poses.push(pose);
    }

    pub fn pose(&self, frame: usize) -> &LocalPose {
        &self.poses[frame]
    }

    pub fn pose_mut(&mut self, frame: usize) -> &mut LocalPose {
        &mut self.poses[frame]
    }

    pub fn poses(&self) -> std::slice::Iter<'_, LocalPose> {
        self.poses.iter()
    }

    pub fn poses_mut(&mut self) -> std::slice::IterMut<'_, LocalPose> {
        self.poses.iter_mut()
    }
}
