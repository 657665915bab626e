//! Which boxes may be a model pixel off or more, although the figure as a whole matches the frames.

use std::ops::RangeInclusive;

use glam::{Quat, Vec3};
use nalgebra::{SMatrix, SVector};
use understudy_figure::{Figure, Part, Placement};

use super::compare::{self, NormalEquations};
use super::observation::{Detail, Observation};
use super::priors::along;
use super::refine::{Estimate, Refiner, corner};
use super::search::{LIMBS, Searcher};

/// Model pixels. See [`leeway`].
const MOST_LEEWAY: f32 = 1.5;
/// Model pixels by which a corner must move for its box to be in another place.
const ELSEWHERE: f32 = 2.0;
/// With these few cameras, a box must match this many square model pixels better than it would anywhere else.
const FEW_VIEWS: RangeInclusive<usize> = 2..=4;
const CLEAR_LEAD: f32 = 1.0;
/// Square model pixels by which a box must match worse if it points the other way in depth. Little will do, since the
/// ticks round it have had their say. And of which a box must show, for one camera to have seen it.
const CLEAR_DEPTH: f32 = 0.5;
const IN_SIGHT: f32 = 2.0;
/// A cosine from straight down.
const HANGING: f32 = 0.8;

pub(super) fn boxes(observation: &Observation, estimate: &Estimate) -> Vec<Part> {
    let views = observation.pictures(Detail::Medium).len();
    // The fewer the cameras, the less of a wrong box shows. But footage is noisy.
    let most_residual = match views {
        1 => 0.15,
        _ if FEW_VIEWS.contains(&views) => 0.1,
        _ => 0.25,
    };
    let equations = compare::linearize(observation, Detail::Medium, &estimate.figure, None);
    let is_doubted = |&part: &Part| {
        estimate.comparison.residual_of(part) > most_residual
            || match views {
                1 if estimate.comparison.visible[part as usize] < IN_SIGHT => true,
                1 => part != Part::Torso && may_be_mirrored(observation, estimate, part),
                _ if leeway(observation, &estimate.figure, part, &equations[part as usize]) > MOST_LEEWAY => true,
                _ => {
                    FEW_VIEWS.contains(&views)
                        && part != Part::Torso
                        && lead_over_rivals(observation, estimate, part) < CLEAR_LEAD
                }
            }
    };
    Part::BOXES.into_iter().filter(is_doubted).collect()
}

/// In a skin that was gathered from the frames, a limb matches as well any way round. Only one that hangs at some time
/// shows which of its sides is the front.
pub(super) fn limbs_that_never_hang(figures: &[Figure]) -> Vec<Part> {
    let hangs = |limb: Part| figures.iter().any(|figure| along(&figure[limb], &figure.socket(limb)).y > HANGING);
    LIMBS.into_iter().filter(|&limb| !hangs(limb)).collect()
}

/// How far a corner at the far end of a box can move before a square model pixel more is wrong.
fn leeway(observation: &Observation, figure: &Figure, part: Part, pixels: &NormalEquations) -> f32 {
    /// So that a hidden box has a finite leeway.
    const LEAST_STIFFNESS: f32 = 0.3;
    let (placed, shape) = (figure[part], observation.calibration.model.shape(part));
    let stiffness = pixels.stiffness.fixed_view::<7, 7>(0, 0) + SMatrix::from_diagonal_element(LEAST_STIFFNESS);
    let Some(covariance) = SMatrix::<f32, 7, 7>::try_inverse(stiffness) else { return f32::MAX };
    let corner = corner(figure, part, shape, Vec3::new(1.0, shape.moving_side, 1.0));
    let hinge = if part == Part::Head { Vec3::ZERO } else { placed.rotation * Vec3::X };
    let bending = hinge.cross(corner - figure.point(part, false, shape.centre));
    let variance = |axis: Vec3| {
        let turn = (corner - placed.position).cross(axis);
        let slope = SVector::from([axis.x, axis.y, axis.z, turn.x, turn.y, turn.z, bending.dot(axis)]);
        slope.dot(&(covariance * slope))
    };
    Vec3::AXES.map(variance).iter().sum::<f32>().sqrt()
}

/// Square model pixels by which a box matches better where it is than in any other place that a search finds.
fn lead_over_rivals(observation: &Observation, estimate: &Estimate, part: Part) -> f32 {
    let (alone, shape) =
        (Refiner { only: Some(part), ..Refiner::default() }, observation.calibration.model.shape(part));
    let corners = |figure: &Figure| [Vec3::ONE, -Vec3::ONE].map(|signs| corner(figure, part, shape, signs));
    let is_elsewhere = |rival: &Estimate| {
        corners(&rival.figure)
            .into_iter()
            .zip(corners(&estimate.figure))
            .any(|(one, other)| one.distance(other) > ELSEWHERE)
    };
    let own = Estimate::new(observation, estimate.figure).cost;
    let starts = Searcher { observation, refiner: Refiner::default(), seed: 0 }.alternatives(&estimate.figure, part);
    let rivals = starts.into_iter().map(|start| alone.refine(observation, start)).filter(is_elsewhere);
    rivals.map(|rival| rival.cost - own).fold(f32::MAX, f32::min)
}

/// Whether it matches about as well if it points as far towards the one camera as it now points away.
fn may_be_mirrored(observation: &Observation, estimate: &Estimate, part: Part) -> bool {
    let placed = estimate.figure[part];
    let way = (placed.rotation * Vec3::Y).normalize();
    let turn = Quat::from_rotation_arc(way, way.reflect(placed.position.normalize_or(Vec3::Z)));
    let start = estimate.figure.with(part, Placement { rotation: turn * placed.rotation, ..placed });
    let rival = Refiner { only: Some(part), ..Refiner::default() }.settle(observation, start);
    (rival.figure[part].rotation * Vec3::Y).distance(way) > 0.25 && rival.cost < estimate.cost + CLEAR_DEPTH
}
