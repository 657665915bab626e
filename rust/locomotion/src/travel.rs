//! How the character has moved over the ground since the frame before.

use glam::{Affine3A, Quat, Vec3};
use serde::{Deserialize, Serialize};

use crate::closing;
use crate::feet::Foot;

/// A second. Any more is a game's mistake.
const FASTEST: f32 = 40.0;
/// Over which the steps of physics, which come in some frames and not in others, are evened out.
const EVENING: f32 = 0.1;
/// A second, and as a share of the stated speed: how far the real velocity may differ, and still be believed.
const DISAGREEMENT: [f32; 2] = [0.35, 0.5];
/// A jump of this much in one frame, or of so many radians, is no movement that feet could follow.
const TELEPORT: f32 = 1.0;
const SNAP_TURN: f32 = 0.9;

/// Where a character is.
#[derive(Clone, Copy, Debug)]
pub struct Whereabouts {
    pub model_to_world: Affine3A,
    /// That of a moving platform under it, in the world.
    pub floor_velocity: Vec3,
}

/// One frame's movement, in the model's axes as they are after it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Travel {
    pub seconds: f32,
    pub shift: Vec3,
    /// Radians to the left.
    pub turn: f32,
    /// These two are a second, and evened out.
    pub velocity: Vec3,
    pub turn_rate: f32,
}

/// Turns a character's places into [`Travel`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Odometer {
    before: Option<Affine3A>,
    /// By how much the real velocity differs from the stated one.
    excess: Vec3,
    velocity: Vec3,
    turn_rate: f32,
}

impl Whereabouts {
    /// In the model's axes and units. Zero for what is no number.
    pub(crate) fn velocity_in_model(&self, world: Vec3, leg_length: f32) -> Vec3 {
        let velocity = self.model_to_world.inverse().transform_vector3(world);
        if velocity.length().is_finite() { velocity.clamp_length_max(FASTEST * leg_length) } else { Vec3::ZERO }
    }
}

impl Odometer {
    /// Where the body does not go as the `stated` velocity says, it is carried, teleported or on a treadmill, and the
    /// statement counts. `seconds` is above zero.
    pub(crate) fn read(&mut self, now: &Whereabouts, stated: Option<Vec3>, seconds: f32, leg_length: f32) -> Travel {
        let is_first = self.before.is_none();
        let before = self.before.replace(now.model_to_world).unwrap_or(now.model_to_world);
        let world_to_model = now.model_to_world.inverse();
        let moved = Vec3::from(now.model_to_world.translation - before.translation) - now.floor_velocity * seconds;
        let (mut shift, ahead) = (world_to_model.matrix3 * moved, world_to_model.matrix3 * before.matrix3.z_axis);
        let mut turn = -ahead.x.atan2(ahead.z);
        if !turn.is_finite() || turn.abs() > SNAP_TURN {
            turn = 0.0;
        }
        let expected = stated.unwrap_or(self.velocity) * seconds;
        if !shift.is_finite() || shift.distance(expected) > TELEPORT * leg_length || is_first {
            shift = expected;
        }

        let share = closing(seconds, EVENING);
        let mut velocity = shift / seconds;
        if let Some(stated) = stated.map(|it| it.with_y(0.0)) {
            let allowed = DISAGREEMENT[0] * leg_length + DISAGREEMENT[1] * stated.length();
            self.excess = self.excess.lerp(velocity.with_y(0.0) - stated, share).clamp_length_max(2.0 * allowed);
            if self.excess.length() > allowed {
                shift = stated * seconds;
                velocity = stated;
            }
        }
        self.velocity = (Quat::from_rotation_y(-turn) * self.velocity).lerp(velocity, share);
        self.turn_rate += (turn / seconds - self.turn_rate) * share;
        let velocity = stated.map_or(self.velocity, |stated| stated.with_y(self.velocity.y));
        Travel { seconds, shift, turn, velocity, turn_rate: self.turn_rate }
    }
}

impl Travel {
    /// Where a foot that held the ground is now.
    pub(crate) fn leave(&self, foot: Foot) -> Foot {
        let base = foot.base.rotate_y(-self.turn) - self.shift.with_y(0.0);
        Foot { base, yaw: foot.yaw - self.turn, ..foot }
    }

    /// Where a foot that goes along with the body will be after `seconds`, if that goes on at `velocity` and turns as now.
    pub(crate) fn ahead(&self, foot: Foot, velocity: Vec3, seconds: f32) -> Foot {
        let turn = (self.turn_rate * seconds).clamp(-SNAP_TURN, SNAP_TURN);
        let base = foot.base.rotate_y(turn) + velocity.with_y(0.0).rotate_y(turn / 2.0) * seconds;
        Foot { base, yaw: foot.yaw + turn, ..foot }
    }
}
