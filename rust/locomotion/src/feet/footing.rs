//! Finding the ground under a footprint.

use glam::Vec3;
use understudy_motion::arc;
use understudy_motion::pose::Rigid;

use super::legs::TOES;
use super::{Foot, Legs};
use crate::travel::Travel;

/// How far the sole goes on behind the ankle, over its length up to the ball.
const HEEL: f32 = 0.3;
/// Two points that are further than this off each other's plane have an edge between them.
const UNEVEN: f32 = 0.025;
/// How often the search for an edge halves the sole, and how far a foot then keeps from it.
const HALVINGS: usize = 4;
const MARGIN: f32 = 0.012;
/// A cosine. What is steeper than 55 degrees is a wall.
const STEEPEST: f32 = 0.57;
/// How far above or below the body's own path ground is looked for: this, and a share of the distance.
const RANGE: [f32; 2] = [0.5, 0.35];

/// Seconds for which ground that keeps still is not looked for again, and how far a print may stray meanwhile.
const TRUSTED_FOR: f32 = 0.08;
const SAME_PLACE: f32 = 0.004;

/// A point of the ground, in model space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    pub position: Vec3,
    /// Of unit length.
    pub normal: Vec3,
}

impl Hit {
    /// Of its plane.
    fn height_at(self, point: Vec3) -> f32 {
        self.position.y - (point - self.position).with_y(0.0).dot(self.normal) / self.normal.y
    }
}

/// What takes a foot from the flat floor onto the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Footing {
    /// Up to the ground under the heel, and along the floor off an edge.
    pub shift: Vec3,
    pub normal: Vec3,
}

impl Footing {
    pub(super) const FLAT: Self = Self { shift: Vec3::ZERO, normal: Vec3::Y };

    pub(super) fn towards(self, other: Self, share: f32) -> Self {
        Self { shift: self.shift.lerp(other.shift, share), normal: self.normal.lerp(other.normal, share).normalize() }
    }

    /// As the body sees it once it has moved on.
    pub(super) fn left_behind(self, travel: &Travel) -> Self {
        let shift = self.shift.rotate_y(-travel.turn) - Vec3::Y * travel.shift.y;
        Self { shift, normal: self.normal.rotate_y(-travel.turn) }
    }

    pub(super) fn is_near(self, other: Self, distance: f32) -> bool {
        self.shift.abs_diff_eq(other.shift, distance) && self.normal.abs_diff_eq(other.normal, 1e-3)
    }

    pub(super) fn under(self, foot: Foot) -> Rigid {
        let (rotation, heel) = (arc(Vec3::Y, self.normal), foot.flat().base);
        Rigid { rotation, position: heel + self.shift - rotation * heel }
    }

    /// How far its plane rises along `way`.
    pub(super) fn rise(self, way: Vec3) -> f32 {
        -way.with_y(0.0).dot(self.normal) / self.normal.y
    }
}

/// What was last found under a print. Rays are the dearest part of a frame, and most prints stay where they are.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sounding {
    print: Foot,
    may_move: bool,
    found: Footing,
    seconds_left: f32,
}

impl Sounding {
    pub(super) fn left_behind(self, travel: &Travel) -> Self {
        let (print, found) = (travel.leave(self.print), self.found.left_behind(travel));
        Self { print, found, seconds_left: self.seconds_left - travel.seconds, ..self }
    }
}

pub(super) struct Survey<'a, R> {
    /// The first hit from one point to another.
    pub ray: R,
    pub legs: &'a Legs,
    /// How the body's path rises, for each metre along X and Z.
    pub incline: Vec3,
}

impl<R: FnMut(Vec3, Vec3) -> Option<Hit>> Survey<'_, R> {
    pub(super) fn ground_at(&mut self, point: Vec3) -> Option<Hit> {
        let expected = point.with_y(self.incline.dot(point));
        let range = Vec3::Y * (RANGE[0] * self.legs.length + RANGE[1] * point.with_y(0.0).length());
        (self.ray)(expected + range, expected - range).filter(|hit| hit.normal.y > STEEPEST && hit.position.is_finite())
    }

    /// As [`Self::footing`], from the `last` sounding while that holds. Ground that has moved is followed closely.
    pub(super) fn sound(&mut self, last: &mut Option<Sounding>, print: Foot, may_move: bool) -> Option<Footing> {
        let (print, near) = (print.flat(), SAME_PLACE * self.legs.length);
        let is_here = |it: &Sounding| (it.print - print).base.length() + (it.print - print).yaw.abs() < near;
        let before = last.filter(|it| it.may_move == may_move && is_here(it));
        if !before.is_some_and(|it| it.seconds_left > 0.0) {
            *last = self.footing(print, may_move).map(|found| {
                let has_moved = before.is_some_and(|it| !it.found.is_near(found, near / 10.0));
                Sounding { print, may_move, found, seconds_left: if has_moved { 0.0 } else { TRUSTED_FOR } }
            });
        }
        last.map(|it| it.found)
    }

    /// Across an edge the foot stands on the higher side, or if it `may_move`, goes wholly onto the nearer one.
    pub(super) fn footing(&mut self, print: Foot, may_move: bool) -> Option<Footing> {
        let (sole, forward, uneven) = (self.legs.sole_length(), print.forward(), UNEVEN * self.legs.length);
        // A tread may be too short for all of a foot, which must not then climb onto the next by its toes.
        let (heel, ends) =
            (print.flat().base, if may_move { [-HEEL * sole, (1.0 + TOES) * sole] } else { [0.0, sole] });
        let on =
            |hit: Hit, shift: Vec3| Footing { shift: shift.with_y(hit.height_at(heel + shift)), normal: hit.normal };
        let is_level_with = |one: Hit, other: Hit| (one.height_at(other.position) - other.position.y).abs() < uneven;
        let hits = ends.map(|along| self.ground_at(heel + forward * along));
        let [Some(back), Some(front)] = hits else { return hits[0].or(hits[1]).map(|hit| on(hit, Vec3::ZERO)) };

        let line = front.position - back.position;
        let is_bend = back.normal.dot(front.normal) < 0.99 && line.y.abs() < line.with_y(0.0).length() * 0.6;
        if is_bend || is_level_with(back, front) {
            let normal = (back.normal + front.normal).reject_from(line).normalize_or(Vec3::Y);
            return Some(on(Hit { normal, ..back }, Vec3::ZERO));
        }
        if !may_move {
            return Some(on(if line.y > 0.0 { front } else { back }, Vec3::ZERO));
        }
        let [mut behind, mut ahead] = ends;
        for _ in 0..HALVINGS {
            let middle = behind.midpoint(ahead);
            let is_behind = self.ground_at(heel + forward * middle).is_some_and(|hit| is_level_with(back, hit));
            *(if is_behind { &mut behind } else { &mut ahead }) = middle;
        }
        let margin = MARGIN * self.legs.length;
        let (backwards, forwards) = (ends[1] - behind + margin, ahead - ends[0] + margin);
        Some(if backwards < forwards { on(back, -forward * backwards) } else { on(front, forward * forwards) })
    }
}
