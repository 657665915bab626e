//! Gauss-Newton on the whole figure, with a row for every pixel of each render.

use glam::{Quat, Vec3};
use nalgebra::{SMatrix, SVector};
use understudy_figure::{Figure, Part, Placement, WAIST};

use super::compare::{self, Comparison};
use super::observation::{Detail, Observation};

/// Seven for each box, and the scale.
const UNKNOWNS: usize = 43;
const BEND: usize = 6;
const SCALE: usize = 42;
/// Past this the mitre turns inside out.
pub(super) const TIGHTEST_BEND: f32 = 3.0;

/// What it costs for a box to leave its socket: this much at `SOCKET_PLAY` model pixels, and ever less for each more.
const SOCKET_COST: f32 = 0.5;
const SOCKET_PLAY: f32 = 1.5;
/// For a squared radian. Of poses that look alike, this picks the straightest.
const TORSO_BEND_COST: f32 = 0.5;
/// For a squared model pixel away from the smoothed curve. It only decides what the frames leave open.
const GUIDE_STIFFNESS: f32 = 0.08;
/// For a quarter turn about a limb's length within one tick, which is far more often a look-alike than a move.
const SUDDEN_TWIST_COST: f32 = 2.0;
/// Model pixels that a radian moves the far end of a box, roughly.
const LEVER: f32 = 6.0;

/// A figure, and how well it matches the frames.
#[derive(Clone)]
pub(super) struct Estimate {
    pub figure: Figure,
    pub comparison: Comparison,
    /// Of the pixels and of the pose's penalty together.
    pub cost: f32,
}

impl Estimate {
    pub(super) fn new(observation: &Observation, figure: Figure) -> Self {
        let comparison = compare::score(observation, Detail::Medium, &figure);
        let pose_penalty: f32 =
            Part::BOXES.into_iter().map(|part| pose_penalty(part, &figure[part], &figure.socket(part))).sum();
        Self { cost: comparison.cost() + pose_penalty, figure, comparison }
    }

    /// The first of the cheapest.
    pub(super) fn best(estimates: impl IntoIterator<Item = Self>) -> Option<Self> {
        estimates.into_iter().min_by(|one, other| one.cost.total_cmp(&other.cost))
    }
}

/// How unlikely a box's place is. A square limb in a plain sleeve looks the same every quarter turn, and this tells
/// which of those an animator would have used.
pub(super) fn pose_penalty(part: Part, placed: &Placement, socket: &Placement) -> f32 {
    if part == Part::Torso {
        return TORSO_BEND_COST * placed.bend.powi(2);
    }
    let backwards = if part.is_arm() { placed.bend } else { -placed.bend }.clamp(0.0, 1.0);
    SOCKET_COST * (placed.position.distance_squared(socket.position) / SOCKET_PLAY.powi(2)).ln_1p()
        + 0.4 * twist(socket, placed)
        + 0.2 * backwards
}

/// How far a box has turned about its own length: 0.5 for a quarter turn, and 1 for a half.
fn twist(from: &Placement, to: &Placement) -> f32 {
    let turn = from.rotation.conjugate() * to.rotation;
    turn.y.powi(2) / (turn.y.powi(2) + turn.w.powi(2) + 0.05)
}

#[derive(Clone, Copy, Default)]
pub(super) struct Refiner<'a> {
    pub frees_scale: bool,
    /// A figure to stay near.
    pub guide: Option<&'a Figure>,
}

impl Refiner<'_> {
    /// From a rough start.
    pub(super) fn refine(self, observation: &Observation, start: Figure) -> Estimate {
        let rough = self.descend(observation, Detail::Coarse, start, 10);
        self.score(observation, self.descend(observation, Detail::Medium, rough, 4))
    }

    /// As [`Estimate::new`], and a box that has twisted away from the guide costs more.
    pub(super) fn score(self, observation: &Observation, figure: Figure) -> Estimate {
        let twisted =
            |guide: &Figure| Part::BOXES.map(|part| (2.0 * twist(&guide[part], &figure[part])).min(1.0)).iter().sum();
        let estimate = Estimate::new(observation, figure);
        Estimate { cost: estimate.cost + SUDDEN_TWIST_COST * self.guide.map_or(0.0, twisted), ..estimate }
    }

    pub(super) fn descend(
        self,
        observation: &Observation,
        detail: Detail,
        mut figure: Figure,
        most_steps: usize,
    ) -> Figure {
        let settled = [0.15, 0.04, 0.01][detail as usize];
        for _ in 0..most_steps {
            let mut system = System { stiffness: SMatrix::zeros(), force: SVector::zeros() };
            system.add_pixels(&compare::linearize(observation, detail, &figure));
            system.add_sockets(&figure);
            system.add(&[(BEND, 1.0)], -figure[Part::Torso].bend, TORSO_BEND_COST);
            self.guide.inspect(|guide| system.add_guide(&figure, guide));
            let Some(step) = system.solve(self.frees_scale) else { break };
            if take_step(&mut figure, &step) < settled {
                break;
            }
        }
        figure
    }
}

struct System {
    stiffness: SMatrix<f32, UNKNOWNS, UNKNOWNS>,
    force: SVector<f32, UNKNOWNS>,
}

impl System {
    /// Asks for Σ factor × unknown = `goal`.
    fn add(&mut self, terms: &[(usize, f32)], goal: f32, stiffness: f32) {
        for &(row, factor) in terms {
            self.force[row] += stiffness * factor * goal;
            terms.iter().for_each(|&(column, other)| self.stiffness[(row, column)] += stiffness * factor * other);
        }
    }

    fn add_pixels(&mut self, equations: &[compare::NormalEquations; 6]) {
        for (part, of_box) in equations.iter().enumerate() {
            let unknown = |own: usize| if own == 7 { SCALE } else { 7 * part + own };
            for row in 0..8 {
                self.force[unknown(row)] += of_box.force[row];
                (0..8).for_each(|column| {
                    self.stiffness[(unknown(row), unknown(column))] += of_box.stiffness[(row, column)]
                });
            }
        }
    }

    fn add_sockets(&mut self, figure: &Figure) {
        let torso = figure[Part::Torso];
        let waist = torso.position + torso.rotation * WAIST * figure.scale;
        for &part in &Part::BOXES[1..] {
            let socket = figure.socket(part).position;
            let (gap, lever) = (socket - figure[part].position, socket - torso.position);
            let bending = if part.is_carried() { (torso.rotation * Vec3::X).cross(socket - waist) } else { Vec3::ZERO };
            let stiffness = SOCKET_COST / (SOCKET_PLAY.powi(2) + gap.length_squared());
            for (axis, along) in Vec3::AXES.into_iter().enumerate() {
                let turn = -lever.cross(along);
                let own = (7 * part as usize + axis, 1.0);
                let terms = [
                    own,
                    (axis, -1.0),
                    (3, turn.x),
                    (4, turn.y),
                    (5, turn.z),
                    (BEND, -bending[axis]),
                    (SCALE, -lever[axis]),
                ];
                self.add(&terms, gap[axis], stiffness);
            }
        }
    }

    fn add_guide(&mut self, figure: &Figure, guide: &Figure) {
        for (part, (placed, guide)) in figure.boxes.iter().zip(&guide.boxes).enumerate() {
            let (shift, turn) = (guide.position - placed.position, turn_between(placed.rotation, guide.rotation));
            let gaps = [shift.x, shift.y, shift.z, turn.x, turn.y, turn.z, guide.bend - placed.bend];
            for (own, gap) in gaps.into_iter().enumerate() {
                let lever = if own < 3 { 1.0 } else { LEVER / 2.0 };
                // A guide that is far off is one that has smoothed a fast move away.
                self.add(&[(7 * part + own, lever)], lever * gap, GUIDE_STIFFNESS / (1.0 + (lever * gap).powi(2)));
            }
        }
    }

    fn solve(mut self, frees_scale: bool) -> Option<SVector<f32, UNKNOWNS>> {
        for unknown in 0..UNKNOWNS {
            let floor = if unknown % 7 < 3 && unknown != SCALE { 0.2 } else { 0.2 * LEVER * LEVER };
            self.stiffness[(unknown, unknown)] += floor + if unknown == SCALE && !frees_scale { 1e12 } else { 0.0 };
        }
        Some(self.stiffness.cholesky()?.solve(&self.force)).filter(|step| step.iter().all(|value| value.is_finite()))
    }
}

/// Gives about the furthest that it moved any point, in model pixels. No box goes further than the pixels can tell.
fn take_step(figure: &mut Figure, step: &SVector<f32, UNKNOWNS>) -> f32 {
    let mut furthest = 0.0f32;
    for (placed, step) in figure.boxes.iter_mut().zip(step.as_slice().chunks_exact(7)) {
        let (shift, turn) = (Vec3::from_slice(step), Vec3::from_slice(&step[3..]));
        let distance = shift.length().max(LEVER * turn.length()).max(LEVER / 2.0 * step[BEND].abs());
        let share = (2.0 / distance).min(1.0);
        placed.position += shift * share;
        placed.rotation = (Quat::from_scaled_axis(turn * share) * placed.rotation).normalize();
        placed.bend = (placed.bend + step[BEND] * share).clamp(-TIGHTEST_BEND, TIGHTEST_BEND);
        furthest = furthest.max(distance);
    }
    figure.scale = (figure.scale * (1.0 + step[SCALE].clamp(-0.05, 0.05))).clamp(0.5, 2.0);
    furthest
}

/// As a rotation vector in the world, the shorter way.
pub(super) fn turn_between(from: Quat, to: Quat) -> Vec3 {
    let turn = to * from.conjugate();
    (if turn.w < 0.0 { -turn } else { turn }).to_scaled_axis()
}

/// Past `amount` 1 this extrapolates.
pub(super) fn blend(from: &Figure, to: &Figure, amount: f32) -> Figure {
    let boxes = Part::BOXES.map(|part| {
        let (from, to) = (from[part], to[part]);
        Placement {
            rotation: (Quat::from_scaled_axis(turn_between(from.rotation, to.rotation) * amount) * from.rotation)
                .normalize(),
            position: from.position.lerp(to.position, amount),
            bend: (from.bend + (to.bend - from.bend) * amount).clamp(-TIGHTEST_BEND, TIGHTEST_BEND),
            axis: 0.0,
        }
    });
    Figure { boxes, scale: to.scale }
}
