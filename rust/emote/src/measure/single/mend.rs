//! Mending one frame's pose, by trying its boxes in the places where such poses usually go wrong.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Quat, Vec3};
use rayon::prelude::*;
use understudy_figure::{Figure, Model, Part, Placement};

use super::{limbs, twins};
use crate::measure::observation::{Detail, Observation};
use crate::measure::priors::{PAIRS, untwisted};
use crate::measure::refine::{Estimate, Refiner, corner};
use crate::measure::search::{Searcher, look_alike};

/// Model pixels by which another place for a box must differ to be worth a try.
const DISTINCT: f32 = 1.0;
/// What a try may cost beyond the best after its rough steps, and still get its fine ones.
const HOPELESS: f32 = 4.0;

/// Tries all boxes back in their sockets, and new limbs all at once. Then it [`improve`]s each, and tries each
/// pair of limbs exchanged.
pub(super) fn mend(searcher: &Searcher, estimate: Estimate, others: &[Figure]) -> Estimate {
    let seated = searcher.refiner.settle(searcher.observation, seated(&estimate.figure));
    let anew = limbs::anew(searcher, &estimate.figure, Vec3::ZERO);
    let others = [others, &[anew.figure, estimate.figure]].concat();
    let best = improve(searcher, Estimate::best([estimate, seated, anew]).expect("there are three"), &others, true);
    PAIRS.into_iter().fold(best, |best, pair| {
        best_of(searcher.observation, searcher.refiner, &twins::exchanged(&best.figure, pair), best)
    })
}

/// The best of what comes of the `starts`, and of the `best` so far.
fn best_of(observation: &Observation, refiner: Refiner, starts: &[Figure], best: Estimate) -> Estimate {
    let limit = refiner.score(observation, best.figure).cost + HOPELESS;
    let tries = starts.par_iter().filter_map(|&start| {
        let rough = refiner.score(observation, refiner.descend(observation, Detail::Medium, start, 5));
        (rough.cost < limit).then(|| refiner.finish(observation, rough.figure))
    });
    Estimate::best([best].into_iter().chain(tries.collect::<Vec<_>>())).expect("there is one")
}

/// A torso that has locked on to the wrong row of texels is the one box that all the others are apart from.
fn seated(figure: &Figure) -> Figure {
    let (mut seated, others) = (*figure, &Part::BOXES[1..]);
    let gaps = others.iter().map(|&part| figure[part].position - figure.socket(part).position);
    seated[Part::Torso].position += gaps.sum::<Vec3>() / others.len() as f32;
    seated[Part::Torso].bend = 0.0;
    others.iter().for_each(|&part| seated[part].position = seated.socket(part).position);
    seated
}

/// Tries each box but the torso in other places: as the `others` have it, where it would look nearly the same, and
/// if it `searches`, wherever that finds it, as its twin is, and twisted.
pub(super) fn improve(searcher: &Searcher, mut best: Estimate, others: &[Figure], searches: bool) -> Estimate {
    let Searcher { observation, refiner, .. } = *searcher;
    let model = &observation.calibration.model;
    for &part in &Part::BOXES[1..] {
        let (figure, socket) = (best.figure, best.figure.socket(part));
        let in_socket = |other: &Figure| Placement { position: socket.position, ..other[part] };
        let found = searches.then(|| {
            let searched = searcher.place(&figure, part, &Part::BOXES).into_iter().take(2);
            searched.chain(twins::like_its_twin(&figure, part)).chain(twisted(model, &figure, part))
        });
        let places =
            others.iter().map(in_socket).chain(look_alikes(figure[part], socket)).chain(found.into_iter().flatten());

        let corners = |placed: Placement| {
            let (shape, figure) = (model.shape(part), figure.with(part, placed));
            [Vec3::ONE, Vec3::new(-1.0, 1.0, -1.0), -Vec3::ONE].map(|signs| corner(&figure, part, shape, signs))
        };
        let mut tried = vec![figure[part]];
        for placed in places {
            let is_apart = |other: &Placement| {
                corners(*other).iter().zip(corners(placed)).any(|(one, other)| one.distance(other) > DISTINCT)
            };
            tried.extend(tried.iter().all(is_apart).then_some(placed));
        }
        let starts: Vec<Figure> = tried[1..].iter().map(|&placed| figure.with(part, placed)).collect();
        best = best_of(observation, Refiner { only: Some(part), ..refiner }, &starts, best);
    }
    best
}

/// An arm at each quarter turn, and as near its socket as the camera cannot tell. Its pivot is off its middle, so only one
/// of them meets the shoulder. Nothing for another box.
fn twisted(model: &Model, figure: &Figure, part: Part) -> impl Iterator<Item = Placement> {
    [FRAC_PI_2, -FRAC_PI_2, PI].into_iter().filter(move |_| part.is_arm()).map(move |twist| {
        let placed = look_alike(model, figure, part, Quat::from_rotation_y(twist));
        let slide = (figure.socket(part).position - placed.position).project_onto(placed.position);
        Placement { position: placed.position + slide, ..placed }
    })
}

/// Straight and without a twist: as it points now, and pointing as far towards the camera as it now points away.
pub(super) fn look_alikes(placed: Placement, socket: Placement) -> [Placement; 2] {
    let (along, sight) = (placed.rotation * Vec3::Y, placed.position.normalize_or(Vec3::Z));
    [along, along.reflect(sight)].map(|along| Placement {
        rotation: (socket.rotation * untwisted((socket.rotation.conjugate() * along).normalize())).normalize(),
        ..socket
    })
}
