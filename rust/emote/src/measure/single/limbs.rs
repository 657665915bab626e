//! Placing all four limbs on a trunk at once. Placed one by one, the first takes as much of the outline as it can reach,
//! and leaves the others nothing that suits them.

use std::f32::consts::FRAC_PI_4;

use glam::{Quat, Vec2, Vec3, Vec4Swizzles};
use understudy_figure::{Figure, Part, Placement, Shape};

use crate::measure::compare::OUTLINE_COST;
use crate::measure::evolve::directions;
use crate::measure::observation::{Detail, Observation, Picture};
use crate::measure::priors::untwisted;
use crate::measure::probe::Probe;
use crate::measure::refine::Estimate;
use crate::measure::search::{LIMBS, Searcher};

/// The places that each limb may choose from, and the model pixels by which their ends differ.
const CHOICES: usize = 56;
const APART: f32 = 2.2;
/// Cells along each side of the picture.
const SIDE: usize = u64::BITS as usize;

/// Cells of the picture, a row in each word.
#[derive(Clone, Copy)]
struct Cells([u64; SIDE]);

struct Choice {
    placed: Placement,
    /// Whatever the other limbs do.
    cost: f32,
    cells: Cells,
}

/// The `trunk` with new limbs. `hips` is the way from the left leg's socket to its pivot, in model space.
pub(super) fn anew(&Searcher { observation, refiner, .. }: &Searcher, trunk: &Figure, hips: Vec3) -> Estimate {
    let rough = refiner.descend(observation, Detail::Coarse, on_trunk(observation, trunk, hips), 3);
    refiner.finish(observation, refiner.descend(observation, Detail::Medium, rough, 7))
}

fn on_trunk(observation: &Observation, trunk: &Figure, hips: Vec3) -> Figure {
    let picture = &observation.pictures(Detail::Coarse)[0];
    let cells_of = |part: Part| Cells::under(picture, trunk, part, observation.calibration.model.shape(part));
    let gaps = Cells::of_silhouette(picture).without(&cells_of(Part::Head)).without(&cells_of(Part::Torso));
    let gap_cost = OUTLINE_COST * (Cells::pixels_in_one(picture) / picture.pixels_per_texel).element_product();
    let choices = LIMBS.map(|part| choices(observation, trunk, part, if part.is_arm() { Vec3::ZERO } else { hips }));

    // Each pair in turn takes its best two places. The first of the legs' turns has no arms to go by.
    let mut chosen = [None; 4];
    for pair @ [one, other] in [[0, 1], [2, 3], [0, 1], [0, 2], [1, 3], [0, 3], [1, 2], [2, 3]] {
        let others = (0..4).filter(|limb| !pair.contains(limb)).filter_map(|limb| Some(&choices[limb][chosen[limb]?]));
        let gaps = others.fold(gaps, |gaps, other: &Choice| gaps.without(&other.cells));
        let mut least = f32::MAX;
        for (first, choice) in choices[one].iter().enumerate() {
            let gaps = gaps.without(&choice.cells);
            for (second, Choice { cost, cells, .. }) in choices[other].iter().enumerate() {
                let cost = choice.cost + cost + gap_cost * gaps.without(cells).count() as f32;
                if cost < least {
                    (least, chosen[one], chosen[other]) = (cost, Some(first), Some(second));
                }
            }
        }
    }
    (0..4).fold(*trunk, |figure, limb| figure.with(LIMBS[limb], choices[limb][chosen[limb].unwrap_or(0)].placed))
}

/// At that `shift` from its socket, and mostly inside the silhouette. There is at least one.
fn choices(observation: &Observation, trunk: &Figure, part: Part, shift: Vec3) -> Vec<Choice> {
    let (calibration, mut socket) = (observation.calibration, trunk.socket(part));
    socket.position += socket.rotation * shift.with_x(shift.x * part.pivot().x.signum()) * trunk.scale;
    let probe = Probe::new(observation, trunk, part, &[Part::Head, Part::Torso]).for_a_share();
    let (shape, priors) = (calibration.model.shape(part), &calibration.priors);
    let place = |along: Vec3, twist: f32, bend: f32| {
        let rotation = socket.rotation * untwisted(along) * Quat::from_rotation_y(twist);
        Placement { rotation, bend: if part.is_arm() { -bend } else { bend }, ..socket }
    };
    let straight = directions(500).flat_map(|along| [0.0, FRAC_PI_4].map(|twist| place(along, twist, 0.0)));
    let bent = directions(120).flat_map(|along| {
        [-FRAC_PI_4, 0.0, FRAC_PI_4].into_iter().flat_map(move |twist| [0.8, 1.6].map(|bend| place(along, twist, bend)))
    });
    let joints = |placed: &Placement| {
        [Vec3::ZERO, 5.0 * Vec3::Y]
            .map(|half| placed.position + placed.rotation * (shape.centre + half.rotate_x(placed.bend)) * trunk.scale)
    };
    let is_inside = |placed: &Placement| joints(placed).into_iter().all(|joint| probe.depth_inside(joint) > 0.0);
    let cost = |placed: Placement| probe.cost(&placed) + priors.for_a_lone_box * priors.of_box(part, &placed, &socket);
    let mut all: Vec<_> = straight.chain(bent).filter(is_inside).chain([socket]).map(|it| (cost(it), it)).collect();
    all.sort_by(|one, other| one.0.total_cmp(&other.0));

    let (picture, mut kept) = (&observation.pictures(Detail::Coarse)[0], Vec::<Choice>::new());
    for (cost, placed) in all {
        let end = joints(&placed)[1];
        if kept.len() < CHOICES && kept.iter().all(|other| joints(&other.placed)[1].distance(end) > APART) {
            kept.push(Choice { placed, cost, cells: Cells::under(picture, &trunk.with(part, placed), part, shape) });
        }
    }
    kept
}

impl Cells {
    fn pixels_in_one(picture: &Picture) -> Vec2 {
        picture.lens.size.as_vec2() / SIDE as f32
    }

    fn of_silhouette(picture: &Picture) -> Self {
        let is_inside = |x: usize, y: usize| {
            picture.at(((Vec2::new(x as f32, y as f32) + 0.5) * Self::pixels_in_one(picture)).as_ivec2()).w < -0.4
        };
        Self(std::array::from_fn(|y| (0..SIDE).map(|x| u64::from(is_inside(x, y)) << x).sum()))
    }

    /// Each half of a box is convex, so in a row it covers all between its edges.
    fn under(picture: &Picture, figure: &Figure, part: Part, shape: Shape) -> Self {
        let (placed, mut cells) = (figure[part], [0; SIDE]);
        for side in [-1.0, 1.0] {
            let fold = if side == shape.moving_side { placed.bend } else { 0.0 };
            let corners: [Vec2; 8] = std::array::from_fn(|corner| {
                let [x, y, z] = [1, 2, 4].map(|bit| f32::from(corner & bit != 0));
                let own = shape.centre + (Vec3::new(x - 0.5, side * y / 2.0, z - 0.5) * shape.size).rotate_x(fold);
                let seen = picture.lens.project((placed.position + placed.rotation * own * figure.scale).into());
                seen.xy() / seen.w / Self::pixels_in_one(picture)
            });
            let mut spans = [(f32::MAX, f32::MIN); SIDE];
            let edges = (0..8).flat_map(|from| [1, 2, 4].map(|bit| (corners[from], corners[from ^ bit])));
            for (top, bottom) in edges.filter(|(top, bottom)| top.y < bottom.y) {
                for (row, span) in
                    spans.iter_mut().enumerate().take((bottom.y + 0.5) as usize).skip((top.y + 0.5) as usize)
                {
                    let x = top.x + (bottom.x - top.x) * (row as f32 + 0.5 - top.y) / (bottom.y - top.y);
                    *span = (span.0.min(x), span.1.max(x));
                }
            }
            let rightwards = |from: f32| u64::MAX.checked_shl((from + 0.5) as u32).unwrap_or(0);
            cells.iter_mut().zip(spans).for_each(|(row, (from, to))| *row |= rightwards(from) & !rightwards(to));
        }
        Self(cells)
    }

    fn without(&self, other: &Self) -> Self {
        Self(std::array::from_fn(|row| self.0[row] & !other.0[row]))
    }

    fn count(&self) -> u32 {
        self.0.iter().map(|row| row.count_ones()).sum()
    }
}
