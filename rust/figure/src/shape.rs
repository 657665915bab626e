//! The boxes, and how they bend.

use glam::{Mat3, Quat, Vec3};

use crate::Part;

/// A box in its own space, which has its pivot at the origin.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    pub centre: Vec3,
    pub size: Vec3,
    /// The corners in the skin of its base layer and of its overlay.
    pub skin_corners: [[u32; 2]; 2],
    /// By how much the overlay stands off on every side.
    pub growth: f32,
    /// The sign of Y on the half that a bend moves: a limb's far end, and the torso's neck.
    pub moving_side: f32,
}

impl Shape {
    pub fn of(part: Part, is_slim: bool) -> Self {
        let arm = if is_slim { 3.0 } else { 4.0 };
        let (centre, size, skin_corners) = match part {
            Part::Body | Part::Torso => ([0.0, 6.0, 0.0], [8.0, 12.0, 4.0], [[16, 16], [16, 32]]),
            Part::Head => ([0.0, -4.0, 0.0], [8.0; 3], [[0, 0], [32, 0]]),
            Part::RightArm => ([1.0 - arm / 2.0, 4.0, 0.0], [arm, 12.0, 4.0], [[40, 16], [40, 32]]),
            Part::LeftArm => ([arm / 2.0 - 1.0, 4.0, 0.0], [arm, 12.0, 4.0], [[32, 48], [48, 48]]),
            Part::RightLeg => ([0.0, 6.0, 0.0], [4.0, 12.0, 4.0], [[0, 16], [0, 32]]),
            Part::LeftLeg => ([0.0, 6.0, 0.0], [4.0, 12.0, 4.0], [[16, 48], [0, 48]]),
        };
        let growth = if part == Part::Head { 0.5 } else { 0.25 };
        let moving_side = if matches!(part, Part::Body | Part::Torso) { -1.0 } else { 1.0 };
        Self { centre: centre.into(), size: size.into(), skin_corners, growth, moving_side }
    }

    fn hinge(&self, axis: f32) -> Vec3 {
        Vec3::new(axis.cos(), 0.0, self.moving_side * axis.sin())
    }

    /// The rotation of the moving half.
    pub fn fold(&self, bend: f32, axis: f32) -> Quat {
        Quat::from_axis_angle(self.hinge(axis), bend)
    }

    /// `growth` is that of the layer that is bent.
    pub fn bender(&self, bend: f32, axis: f32, growth: f32) -> Bender {
        // The mitre's outer corner runs away as a bend nears a half turn.
        let slope = (bend / 2.0).tan().clamp(-200.0, 200.0);
        Bender {
            centre: self.centre,
            moving_side: self.moving_side,
            mitre: self.hinge(axis).cross(Vec3::Y) * slope,
            half_length: 6.0 + growth,
            fold: Mat3::from_quat(self.fold(bend, axis)),
        }
    }
}

/// A mitre joint: each half keeps its cross-section and its square end, and they meet on the plane between them.
pub struct Bender {
    centre: Vec3,
    moving_side: f32,
    /// Dotted with a point at the fold, how far that slides along the box.
    mitre: Vec3,
    half_length: f32,
    fold: Mat3,
}

impl Bender {
    #[inline]
    pub fn apply(&self, point: Vec3) -> Vec3 {
        let from_centre = point - self.centre;
        let slide = Vec3::Y * (1.0 - from_centre.y.abs() / self.half_length) * self.mitre.dot(from_centre);
        self.centre
            + if self.moving_side * from_centre.y > 0.0 {
                self.fold * (from_centre + slide)
            } else {
                from_centre - slide
            }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_right_angle_meets_in_a_mitre() {
        let bender = Shape::of(Part::LeftLeg, false).bender(std::f32::consts::FRAC_PI_2, 0.0, 0.0);
        assert!(
            bender.apply(Vec3::new(0.0, 12.0, 0.0)).abs_diff_eq(Vec3::new(0.0, 6.0, 6.0), 1e-5),
            "the foot goes back"
        );
        assert!(
            bender.apply(Vec3::new(0.0, 6.0, -2.0)).abs_diff_eq(Vec3::new(0.0, 8.0, -2.0), 1e-5),
            "the knee is a corner"
        );
    }

    #[test]
    fn points_go_where_the_games_own_bend_puts_them() {
        let Some(shared) = xtask::shared() else { return };
        let table = std::fs::read_to_string(shared.join("emotes/samples/expected/bend_vertices.csv")).unwrap();
        assert!(table.lines().count() > 100);
        for row in table.lines().skip(1) {
            let (name, numbers) = row.split_once(',').unwrap();
            let numbers: Vec<f32> = numbers.split(',').map(|number| number.parse().unwrap()).collect();
            let part = Part::BOXES.into_iter().find(|part| part.name() == name).unwrap();
            let bender = Shape::of(part, false).bender(numbers[1], numbers[2], numbers[0]);
            let bent = bender.apply(Vec3::from_slice(&numbers[3..]));
            assert!(bent.abs_diff_eq(Vec3::from_slice(&numbers[6..]), 1e-4), "{row} gives {bent}");
        }
    }
}
