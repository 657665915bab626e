//! A pose as a stick figure.

use glam::Vec3;

use super::Rig;
use crate::transform::project_onto_floor;
use crate::{Role, Transform};

impl Rig {
    /// A line to each role's joint from the one above it. The figure has `other`'s size and faces as that does in its
    /// world, with its hips over the origin.
    pub fn sketch(&self, pose: &[Transform], other: &Self) -> Vec<(Role, [Vec3; 2])> {
        let model = self.model_pose(&self.to_rigid(pose));
        let (below_hips, scale) = (project_onto_floor(model[self.hips()].position), other.leg_length / self.leg_length);
        let place = |bone: usize| other.model_to_world() * (model[bone].position - below_hips) * scale;
        let line = |(role, bone): (Role, usize)| Some((role, [self.humanoid.nearest(role.parent()?), bone].map(place)));
        self.humanoid.roles().filter_map(line).collect()
    }
}
