//! From the steps of a root bone to the movement of a character.

use glam::{Affine3A, Quat, Vec3};

/// Steps that wait for more frames than this, of both kinds, are dropped: the game has stopped using root motion for a
/// while, and the character must not leap when it starts again. It is half a second of physics.
const PATIENCE: u64 = 30;

/// The engine's counts of frames. A game may read in either kind, and the mixer may step in the other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Frame {
    pub process: u64,
    pub physics: u64,
}

/// A move and then a turn, in the root bone's own axes as they were before it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RootStep {
    pub translation: Vec3,
    pub turn: Quat,
}

impl RootStep {
    pub const NONE: Self = Self { translation: Vec3::ZERO, turn: Quat::IDENTITY };

    /// For a `translation` in the axes of the bone's parent. `rotation` is the bone's own after the step.
    pub fn in_parent_axes(translation: Vec3, turn: Quat, rotation: Quat) -> Self {
        Self { translation: (turn * rotation.conjugate()).normalize() * translation, turn }
    }

    pub fn then(self, next: Self) -> Self {
        Self { translation: self.translation + self.turn * next.translation, turn: (self.turn * next.turn).normalize() }
    }

    /// What to multiply a character's transform by, however its model is turned, scaled or shifted inside it.
    /// `bone_to_character` is the root bone at rest.
    pub fn of_character(self, bone_to_character: Affine3A) -> Self {
        let step = Affine3A::from_rotation_translation(self.turn, self.translation);
        let (_, turn, translation) =
            (bone_to_character * step * bone_to_character.inverse()).to_scale_rotation_translation();
        // A model that is scaled to nothing goes nowhere.
        if turn.is_finite() && translation.is_finite() {
            Self { translation, turn: turn.normalize() }
        } else {
            Self::NONE
        }
    }
}

/// The steps that a mixer has made and the game has yet to read.
#[derive(Clone, Debug)]
pub struct RootSteps {
    waiting: Option<RootStep>,
    waiting_since: Frame,
    /// A second reading in one frame gives the same as the first.
    last_read: Option<(Frame, RootStep)>,
}

impl RootSteps {
    pub fn new(now: Frame) -> Self {
        Self { waiting: None, waiting_since: now, last_read: None }
    }

    pub fn add(&mut self, step: RootStep, now: Frame) {
        let since = self.waiting_since;
        let is_abandoned = now.process > since.process + PATIENCE && now.physics > since.physics + PATIENCE;
        self.waiting = Some(self.waiting.filter(|_| !is_abandoned).map_or(step, |waiting| waiting.then(step)));
    }

    /// The sum of the steps since the last reading.
    pub fn read(&mut self, now: Frame) -> RootStep {
        let repeated = self.last_read.filter(|(frame, _)| *frame == now).map(|(_, step)| step);
        let step = self.waiting.take().or(repeated).unwrap_or(RootStep::NONE);
        (self.waiting_since, self.last_read) = (now, Some((now, step)));
        step
    }
}

#[cfg(test)]
mod tests {
    use std::f32::consts::{FRAC_PI_2, PI};

    use super::*;

    fn forward(metres: f32) -> RootStep {
        RootStep { translation: Vec3::Z * metres, ..RootStep::NONE }
    }

    #[test]
    fn physics_reads_the_same_speed_at_any_frame_rate() {
        for rate in [7, 30, 60, 144, 5000] {
            let (mut steps, mut now, mut travelled) = (RootSteps::new(Frame::default()), Frame::default(), 0.0);
            for frame in 1..=2 * rate {
                steps.add(forward(1.0 / rate as f32), now);
                now.process = frame;
                while now.physics < frame * 60 / rate {
                    now.physics += 1;
                    travelled += steps.read(now).translation.z;
                }
            }
            assert!((travelled - 2.0).abs() < 1e-3, "{travelled} m at {rate} fps");
        }
    }

    #[test]
    fn a_frame_reads_alike_twice_and_the_next_reads_nothing() {
        let (now, next) = (Frame::default(), Frame { process: 1, physics: 0 });
        let mut steps = RootSteps::new(now);
        steps.add(forward(1.0), now);
        assert_eq!([now, now, next].map(|frame| steps.read(frame).translation.z), [1.0, 1.0, 0.0]);
    }

    #[test]
    fn a_game_that_looked_away_gets_the_last_step_alone() {
        let mut steps = RootSteps::new(Frame::default());
        let frames = (0..100).map(|count| Frame { process: count, physics: count });
        frames.for_each(|now| steps.add(forward(1.0), now));
        assert_eq!(steps.read(Frame { process: 100, physics: 100 }), forward(1.0));
    }

    #[test]
    fn a_step_after_a_turn_goes_the_new_way() {
        let turn = RootStep { turn: Quat::from_rotation_y(FRAC_PI_2), ..forward(1.0) };
        assert!(turn.then(forward(2.0)).translation.abs_diff_eq(Vec3::new(2.0, 0.0, 1.0), 1e-6));
        let in_parent = RootStep::in_parent_axes(Vec3::X, turn.turn, turn.turn * turn.turn);
        assert!(in_parent.translation.abs_diff_eq(Vec3::Z, 1e-6));
    }

    #[test]
    fn the_character_moves_as_its_model_does() {
        let step = RootStep { turn: Quat::from_rotation_y(0.3), ..forward(1.0) };
        let placed = |scale| Affine3A::from_scale_rotation_translation(scale, Quat::from_rotation_y(PI), Vec3::NEG_Y);
        let seen = step.of_character(placed(Vec3::splat(1.5)));
        assert!(seen.translation.abs_diff_eq(Vec3::NEG_Z * 1.5, 1e-5) && seen.turn.angle_between(step.turn) < 1e-3);
        assert_eq!(step.of_character(placed(Vec3::ZERO)), RootStep::NONE);
    }
}
