//! From the camera's space to the world: which way is up, and how the camera goes round.
//!
//! The camera is taken to have no roll. Its tilt is the one at which the figure best stands on a level floor.

use std::f32::consts::TAU;

use glam::{Mat2, Mat4, Quat, Vec2, Vec3, Vec3Swizzles};
use understudy_figure::{Figure, Part, Shape};
use understudy_motion::{shorter_way, twist_about};

use crate::cycle::Cycle;

/// Radians. A steady turn of less than this, in all, is the figure's own.
const LEAST_ORBIT: f32 = 0.2;
/// Radians a tick. So is one that is faster.
const FASTEST_ORBIT: f32 = 0.16;

pub(super) struct World {
    /// The camera's, as the first tick has it.
    rotation: Quat,
    /// In the camera's space.
    origin: Vec3,
    /// Radians a tick by which the camera goes round the world's Y.
    pub orbit: f32,
}

impl World {
    /// If `pictures_repeat`, the camera stands. Otherwise the poses alone may have a `cycle`.
    pub(super) fn of(
        figures: &[Figure],
        times: &[f32],
        is_slim: bool,
        pictures_repeat: bool,
        cycle: Option<Cycle>,
    ) -> Self {
        let at_tilt = |tilt: f32| {
            let rotation = Quat::from_rotation_x(-tilt);
            let orbit = if pictures_repeat { 0.0 } else { steady_turn(figures, times, rotation, cycle) };
            Self { rotation, origin: Vec3::ZERO, orbit }
        };
        let some = || figures.iter().zip(times).step_by(figures.len().div_ceil(60));
        let unlikeliness = |tilt: f32| {
            let world = at_tilt(tilt);
            let placed: Vec<Figure> = some().map(|(figure, &time)| world.place(figure, time)).collect();
            awkwardness(&placed, is_slim) + 0.5 * (tilt - 0.2).powi(2)
        };
        let tilts = (-200..=320).map(|step| (step as f32 / 4.0).to_radians()).map(|tilt| (unlikeliness(tilt), tilt));
        let mut world = at_tilt(tilts.min_by(|one, other| one.0.total_cmp(&other.0)).map_or(0.0, |best| best.1));
        world.origin = world.rotation.conjugate() * world.axis(figures, times);

        // It faces forwards on the whole, or if it turns far, at first.
        let lefts: Vec<Vec3> =
            some().map(|(figure, &time)| world.place(figure, time)[Part::Torso].rotation * Vec3::X).collect();
        let mean = lefts.iter().sum::<Vec3>() / lefts.len() as f32;
        let left = if mean.length() > 0.7 { mean } else { lefts[0] };
        Self { rotation: Quat::from_rotation_y(left.z.atan2(left.x)) * world.rotation, ..world }
    }

    pub(super) fn place(&self, figure: &Figure, time: f32) -> Figure {
        figure.moved(-self.origin).turned(Quat::from_rotation_y(self.orbit * time) * self.rotation)
    }

    /// At the first tick.
    pub(super) fn to_camera(&self) -> Mat4 {
        Mat4::from_rotation_translation(self.rotation.conjugate(), self.origin)
    }

    /// The point about which the figure, once the orbit is taken out, wanders least.
    fn axis(&self, figures: &[Figure], times: &[f32]) -> Vec3 {
        let places: Vec<Vec3> = figures.iter().map(|figure| self.rotation * hips(figure)).collect();
        let (middle, count) = (places.iter().sum::<Vec3>() / places.len() as f32, places.len() as f32);
        let turns: Vec<Mat2> = times.iter().map(|time| Mat2::from_angle(-self.orbit * time)).collect();
        let mean_turn = turns.iter().sum::<Mat2>() / count;
        let (mut stiffness, mut force) = (Mat2::IDENTITY * 0.01 * count, Vec2::ZERO);
        for (&turn, place) in turns.iter().zip(places) {
            stiffness += (turn - mean_turn).transpose() * (turn - mean_turn);
            force += (turn - mean_turn).transpose() * turn * (place - middle).xz();
        }
        middle + (stiffness.inverse() * force).extend(0.0).xzy()
    }
}

fn hips(figure: &Figure) -> Vec3 {
    figure.socket(Part::LeftLeg).position.midpoint(figure.socket(Part::RightLeg).position)
}

/// The orbit that takes a steady turn out of the torso, or 0. A loop's whole turns are its own.
fn steady_turn(figures: &[Figure], times: &[f32], level: Quat, cycle: Option<Cycle>) -> f32 {
    let torso = |figure: &Figure| level * figure[Part::Torso].rotation;
    let mut heading = 0.0;
    let headings = figures.iter().map(|figure| {
        heading += shorter_way(twist_about(Vec3::Y, torso(figure) * torso(&figures[0]).conjugate()) - heading);
        heading
    });
    let points: Vec<Vec2> = times.iter().zip(headings).map(|(&time, heading)| Vec2::new(time, heading)).collect();
    let (rate, wobble) = match cycle {
        Some(cycle) => {
            let pairs =
                points[cycle.lead_in..].iter().zip(&points[(cycle.lead_in + cycle.period()).min(points.len())..]);
            let sum: Vec2 = pairs.map(|(one, repeat)| repeat - one).sum();
            let turn = sum.y / sum.x.max(1.0) * cycle.length;
            let spins = (turn / TAU).round() * TAU;
            (if (turn - spins).abs() < LEAST_ORBIT { 0.0 } else { turn / cycle.length }, 0.0)
        }
        None => {
            let middle = points.iter().sum::<Vec2>() / points.len() as f32;
            let moments: Vec2 = points.iter().map(|point| (point - middle) * (point.x - middle.x)).sum();
            let rate = moments.y / moments.x.max(1.0);
            (
                rate,
                points.iter().map(|point| (point.y - middle.y - rate * (point.x - middle.x)).abs()).fold(0.0, f32::max),
            )
        }
    };
    let total = rate.abs() * times[times.len() - 1];
    if total > LEAST_ORBIT.max(4.0 * wobble) && rate.abs() < FASTEST_ORBIT { -rate } else { 0.0 }
}

/// How unlike a figure on a level floor these are. Each sign may fail outright, so each cost flattens out.
fn awkwardness(figures: &[Figure], is_slim: bool) -> f32 {
    let mean = |of: &dyn Fn(&Figure) -> Vec3| figures.iter().map(of).sum::<Vec3>() / figures.len() as f32;
    let off = |amount: f32, play: f32| (amount / play).powi(2).ln_1p();
    let lean = |way: Vec3| way.xz().length().atan2(way.y.abs());
    let sole = |figure: &Figure, leg| figure.point(leg, is_slim, 12.0 * Vec3::Y);
    let feet = |figure: &Figure| sole(figure, Part::LeftLeg).midpoint(sole(figure, Part::RightLeg));
    let weight = |figure: &Figure| {
        let middles = Part::BOXES.map(|part| figure.point(part, is_slim, Shape::of(part, is_slim).centre));
        middles.iter().zip([2.0, 1.5, 0.6, 0.6, 1.0, 1.0]).map(|(middle, mass)| middle * mass).sum::<Vec3>() / 6.7
    };
    let each = |figure: &Figure| {
        let upright = |part: Part| off(lean(figure[part].rotation * Vec3::Y), 0.03).min(3.0);
        let legs = upright(Part::LeftLeg) + upright(Part::RightLeg);
        let soles = off(sole(figure, Part::LeftLeg).y - sole(figure, Part::RightLeg).y, 0.3).min(3.0);
        Vec3::X * (0.7 * upright(Part::Torso) + 0.3 * (legs + upright(Part::Head)) + 0.3 * soles)
    };
    mean(&each).x
        + off(mean(&|figure| figure[Part::Torso].rotation * Vec3::X).y, 0.03)
        + 0.7 * off(lean(mean(&|figure| weight(figure) - feet(figure))), 0.08)
        + 0.5 * off(lean(mean(&|figure| hips(figure) - feet(figure))), 0.05)
}
