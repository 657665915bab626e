//! Gauss-Newton on the whole figure, with a row for every pixel of each render.

use glam::{Quat, Vec3};
use nalgebra::{SMatrix, SVector};
use understudy_figure::{Figure, Part, Placement, Shape, WAIST};

use super::compare::{self, Comparison};
use super::observation::{Detail, Observation};
use super::priors::{BEND_PLAY, MIRROR, PAIRS, Priors, lopsidedness, twist};

/// Seven for each box, and the scale.
const UNKNOWNS: usize = 43;
const BEND: usize = 6;
const SCALE: usize = 42;
/// Past this the mitre turns inside out.
pub(super) const TIGHTEST_BEND: f32 = 3.0;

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
        Self::at(observation, Detail::Medium, figure)
    }

    pub(super) fn at(observation: &Observation, detail: Detail, figure: Figure) -> Self {
        let comparison = compare::score(observation, detail, &figure);
        let penalty = observation.calibration.priors.of_figure(&figure);
        Self { cost: comparison.cost() - comparison.bonus.iter().sum::<f32>() + penalty, figure, comparison }
    }

    /// The first of the cheapest.
    pub(super) fn best(estimates: impl IntoIterator<Item = Self>) -> Option<Self> {
        estimates.into_iter().min_by(|one, other| one.cost.total_cmp(&other.cost))
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Refiner<'a> {
    pub frees_scale: bool,
    /// A figure to stay near.
    pub guide: Option<&'a Figure>,
    /// The one box that moves, if not all do.
    pub only: Option<Part>,
}

impl<'a> Refiner<'a> {
    pub(super) const FREE: Self = Self { frees_scale: true, guide: None, only: None };

    pub(super) fn near(guide: &'a Figure) -> Self {
        Self { guide: Some(guide), ..Self::default() }
    }

    /// From a rough start.
    pub(super) fn refine(self, observation: &Observation, start: Figure) -> Estimate {
        let rough = self.descend(observation, Detail::Coarse, start, 10);
        self.score(observation, self.descend(observation, Detail::Medium, rough, 4))
    }

    /// From a near start, to the finest detail. Rough steps reach further, but lose the grain if it was in place.
    pub(super) fn settle(self, observation: &Observation, start: Figure) -> Estimate {
        let starts = [start, self.descend(observation, Detail::Medium, start, 7)];
        Estimate::best(starts.map(|start| self.finish(observation, start))).expect("there are two")
    }

    /// Its cost is comparable only with others at the finest detail.
    pub(super) fn finish(self, observation: &Observation, start: Figure) -> Estimate {
        let figure = self.descend(observation, Detail::Fine, start, 4);
        self.guided(observation, Estimate::at(observation, Detail::Fine, figure))
    }

    pub(super) fn score(self, observation: &Observation, figure: Figure) -> Estimate {
        self.guided(observation, Estimate::new(observation, figure))
    }

    /// A box that has twisted or jumped away from the guide costs more.
    fn guided(self, observation: &Observation, estimate: Estimate) -> Estimate {
        let astray = |guide: &Figure, part: Part| {
            let [own, guided] = [&estimate.figure, guide].map(|it| it.point(part, false, 10.0 * Vec3::Y));
            sudden_twist(&guide[part], &estimate.figure[part])
                + observation.calibration.priors.jump * own.distance_squared(guided).ln_1p()
        };
        let cost = self.guide.map_or(0.0, |guide| Part::BOXES.map(|part| astray(guide, part)).iter().sum());
        Estimate { cost: estimate.cost + cost, ..estimate }
    }

    pub(super) fn descend(
        self,
        observation: &Observation,
        detail: Detail,
        mut figure: Figure,
        most_steps: usize,
    ) -> Figure {
        let (settled, priors) = ([0.15, 0.04, 0.01][detail as usize], &observation.calibration.priors);
        for _ in 0..most_steps {
            let mut system = System { stiffness: SMatrix::zeros(), force: SVector::zeros() };
            system.add_pixels(&compare::linearize(observation, detail, &figure, self.only));
            system.add_sockets(&figure, priors);
            system.add_bends(&figure, priors);
            system.add_joints(&figure, priors, self.only);
            self.guide.inspect(|guide| system.add_guide(&figure, guide, priors.guide));
            let Some(step) = system.solve(self) else { break };
            if take_step(&mut figure, &step) < settled {
                break;
            }
        }
        figure
    }
}

pub(super) fn sudden_twist(from: &Placement, to: &Placement) -> f32 {
    SUDDEN_TWIST_COST * (2.0 * twist(from, to)).min(1.0)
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

    fn add_bends(&mut self, figure: &Figure, priors: &Priors) {
        self.add(&[(BEND, 1.0)], -figure[Part::Torso].bend, priors.torso_bend);
        for (part, Placement { bend, .. }) in figure.boxes.iter().enumerate() {
            self.add(&[(7 * part + BEND, 1.0)], -bend, priors.bend / (BEND_PLAY.powi(2) + bend.powi(2)));
        }
    }

    /// Only as a slope. [`Self::solve`] keeps the steps short.
    fn add_joints(&mut self, figure: &Figure, priors: &Priors, only: Option<Part>) {
        const STEP: f32 = 0.1;
        for &part in Part::BOXES[1..].iter().filter(|&&part| only.is_none_or(|only| only == part)) {
            let (placed, socket) = (figure[part], figure.socket(part));
            for (axis, about) in Vec3::AXES.into_iter().enumerate() {
                let [less, more] = [-STEP, STEP].map(|angle| {
                    let rotation = Quat::from_axis_angle(about, angle) * placed.rotation;
                    priors.of_box(part, &Placement { rotation, ..placed }, &socket)
                });
                self.force[7 * part as usize + 3 + axis] += (less - more) / (4.0 * STEP);
            }
        }
    }

    fn add_sockets(&mut self, figure: &Figure, priors: &Priors) {
        let stiffness = |weight: f32, gap: Vec3| weight / (priors.socket_play.powi(2) + gap.length_squared());
        for &part in &Part::BOXES[1..] {
            let gap = figure[part].position - figure.socket(part).position;
            for along in Vec3::AXES {
                self.add(&gap_terms(figure, part, along), -gap.dot(along), stiffness(priors.of_socket(part), gap));
            }
        }
        for pair @ [one, other] in PAIRS {
            let (gap, turn) = (lopsidedness(figure, pair), figure.socket(one).rotation);
            for along in Vec3::AXES {
                let terms = [gap_terms(figure, one, turn * along), gap_terms(figure, other, turn * -(MIRROR * along))];
                self.add(terms.as_flattened(), -gap.dot(along), stiffness(priors.lopsided, gap));
            }
        }
    }

    fn add_guide(&mut self, figure: &Figure, guide: &Figure, stiffness: f32) {
        for (part, (placed, guide)) in figure.boxes.iter().zip(&guide.boxes).enumerate() {
            let (shift, turn) = (guide.position - placed.position, turn_between(placed.rotation, guide.rotation));
            let gaps = [shift.x, shift.y, shift.z, turn.x, turn.y, turn.z, guide.bend - placed.bend];
            for (own, gap) in gaps.into_iter().enumerate() {
                let lever = if own < 3 { 1.0 } else { LEVER / 2.0 };
                // A guide that is far off is one that has smoothed a fast move away.
                self.add(&[(7 * part + own, lever)], lever * gap, stiffness / (1.0 + (lever * gap).powi(2)));
            }
        }
    }

    fn solve(mut self, Refiner { frees_scale, only, .. }: Refiner) -> Option<SVector<f32, UNKNOWNS>> {
        for unknown in 0..UNKNOWNS {
            let floor = if unknown % 7 < 3 && unknown != SCALE { 0.2 } else { 0.2 * LEVER * LEVER };
            let is_held = (unknown == SCALE && !frees_scale) || only.is_some_and(|part| unknown / 7 != part as usize);
            self.stiffness[(unknown, unknown)] += floor + if is_held { 1e12 } else { 0.0 };
        }
        Some(self.stiffness.cholesky()?.solve(&self.force)).filter(|step| step.iter().all(|value| value.is_finite()))
    }
}

/// Of a box of that `shape`: the one whose way from its middle has those `signs`.
pub(super) fn corner(figure: &Figure, part: Part, shape: Shape, signs: Vec3) -> Vec3 {
    figure.point(part, false, shape.centre + signs * shape.size / 2.0)
}

/// How the unknowns move a box `along` that way from its socket.
fn gap_terms(figure: &Figure, part: Part, along: Vec3) -> [(usize, f32); 11] {
    let (torso, socket, own) = (figure[Part::Torso], figure.socket(part).position, 7 * part as usize);
    let (lever, waist) = (socket - torso.position, torso.position + torso.rotation * WAIST * figure.scale);
    let bending = if part.is_carried() { (torso.rotation * Vec3::X).cross(socket - waist) } else { Vec3::ZERO };
    let (Vec3 { x, y, z }, turn) = (along, along.cross(lever));
    let unknowns = [own, own + 1, own + 2, 0, 1, 2, 3, 4, 5, BEND, SCALE];
    let slopes = [x, y, z, -x, -y, -z, turn.x, turn.y, turn.z, -bending.dot(along), -lever.dot(along)];
    std::array::from_fn(|at| (unknowns[at], slopes[at]))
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
