//! Improving whole poses by building them anew round what may be right in them.
//!
//! A box that is in place earns its grain whatever the others do. So a pose with only its head right outlives one with
//! nothing right, and the torso can then be looked for under that head.

use glam::{Quat, Vec3};
use rayon::prelude::*;
use understudy_figure::{Figure, Part};

use super::limbs;
use super::mend::improve;
use super::shake::{noise, shake};
use crate::measure::refine::Estimate;
use crate::measure::search::Searcher;

/// The poses that a generation is bred from, and the radians by which their torsos differ.
const PARENTS: usize = 3;
const APART: f32 = 0.2;
/// Of each parent, so many children have a torso that was searched for, and so many one that was turned at random.
const SEARCHED: usize = 3;
const JOLTED: u8 = 4;
/// The most radians of that turn, about each of the torso's axes.
const JOLT: Vec3 = Vec3::new(0.5, 0.9, 0.2);

/// For want of knees, animators push the legs up into the torso, in front of it, apart, or behind it.
const HIPS: [Vec3; 5] = [
    Vec3::new(0.0, -4.0, 0.0),
    Vec3::new(0.0, 0.0, -3.0),
    Vec3::new(0.0, -4.0, -4.5),
    Vec3::new(4.0, -1.0, -2.0),
    Vec3::new(0.0, -2.0, 3.0),
];

/// The best pose that comes of these.
pub(super) fn breed(searcher: &Searcher, poses: Vec<Estimate>, generations: u64) -> Estimate {
    let mut poses = mended(searcher, unlike(poses, PARENTS, APART));
    for generation in 1..=generations {
        let searcher = &Searcher { seed: searcher.seed.wrapping_add(100 * generation), ..*searcher };
        poses = unlike(poses, PARENTS, APART);
        let trunks: Vec<Figure> = poses.par_iter().flat_map_iter(|parent| trunks(searcher, &parent.figure)).collect();
        let children = trunks.into_par_iter().map(|trunk| limbs::anew(searcher, &trunk, Vec3::ZERO)).collect();
        let crouch = |parent: &Estimate| HIPS.map(|hips| limbs::anew(searcher, &parent.figure, hips));
        let crouching = unlike(poses.par_iter().flat_map_iter(crouch).collect(), 1, 0.0);
        poses.extend(mended(
            searcher,
            [unlike(children, PARENTS - 1, APART / 2.0), crouching, poses[..1].to_vec()].concat(),
        ));
    }
    Estimate::best(poses).expect("there are poses")
}

fn mended(searcher: &Searcher, poses: Vec<Estimate>) -> Vec<Estimate> {
    let improved = poses.into_par_iter().map(|pose| improve(searcher, pose, &[], true));
    improved.map(|pose| shake(searcher.observation, searcher.refiner, pose, 4, searcher.seed)).collect()
}

/// Other torsos under its head.
fn trunks(searcher: &Searcher, parent: &Figure) -> Vec<Figure> {
    let jolted = |nth: u8| {
        let (mut child, [x, y, z, size, ..]) = (*parent, noise([nth, 0], searcher.seed));
        child[Part::Torso].rotation *= Quat::from_scaled_axis(JOLT * Vec3::new(x, y, z));
        child[Part::Torso].bend = 0.0;
        Figure { scale: child.scale * (1.0 + 0.08 * size * f32::from(nth % 2)), ..child }
    };
    searcher.trunks(parent, &parent[Part::Head], SEARCHED).into_iter().chain((0..JOLTED).map(jolted)).collect()
}

/// The cheapest `count` whose torsos are so many radians `apart`.
pub(super) fn unlike(mut estimates: Vec<Estimate>, count: usize, apart: f32) -> Vec<Estimate> {
    estimates.sort_by(|one, other| one.cost.total_cmp(&other.cost));
    let (mut kept, torso) = (Vec::new(), |estimate: &Estimate| estimate.figure[Part::Torso].rotation);
    for estimate in estimates {
        if kept.len() < count && kept.iter().all(|other| torso(other).angle_between(torso(&estimate)) > apart) {
            kept.push(estimate);
        }
    }
    kept
}
