//! What a joint's change does to one of its parts. Lengths are in leg lengths.

use glam::{Quat, Vec3};

/// The part turns about its pivot, and that shifts.
#[derive(Clone, Copy)]
pub(super) struct Carried {
    /// Before the change.
    pub pivot: Vec3,
    pub turn: Quat,
    pub shift: Vec3,
    /// By unknown, the slopes of the turn, as a rotation vector, and of the shift.
    pub spins: [Vec3; 4],
    pub drifts: [Vec3; 4],
}

impl Carried {
    pub(super) fn shifted(shift: Vec3, drifts: [Vec3; 4]) -> Self {
        Self { pivot: Vec3::ZERO, turn: Quat::IDENTITY, shift, spins: [Vec3::ZERO; 4], drifts }
    }

    /// From the pivot to the part's `point`, after the change.
    pub(super) fn arm_to(&self, point: Vec3) -> Vec3 {
        if self.turn == Quat::IDENTITY { point - self.pivot } else { self.turn * (point - self.pivot) }
    }

    pub(super) fn shift_of(&self, point: Vec3) -> Vec3 {
        self.shift + (self.arm_to(point) - (point - self.pivot))
    }

    /// By unknown, how fast the point at the end of `arm` moves along `direction`.
    pub(super) fn slopes(&self, arm: Vec3, direction: Vec3) -> [f32; 4] {
        let torque = arm.cross(direction);
        [0, 1, 2, 3].map(|unknown| self.drifts[unknown].dot(direction) + self.spins[unknown].dot(torque))
    }
}
