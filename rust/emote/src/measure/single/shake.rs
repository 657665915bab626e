//! Shaking boxes into place. The grid of a skin has a false fit a fraction of a texel from every true one.

use glam::{Quat, Vec3};
use rayon::prelude::*;
use understudy_figure::{Figure, Part, Placement};

use crate::measure::observation::Observation;
use crate::measure::refine::{Estimate, Refiner};

/// The most that a box is shifted, in model pixels; and in radians, twisted and tipped towards the camera.
const SHIFT: f32 = 0.35;
const TWIST: f32 = 0.3;
const TIP: f32 = 0.2;

/// Numbers from -1 to 1, which are the same for the same `key` and `seed`.
pub(super) fn noise(key: [u8; 2], seed: u64) -> [f32; 8] {
    xxhash_rust::xxh3::xxh3_64_with_seed(&key, seed).to_le_bytes().map(|byte| f32::from(byte) / 127.5 - 1.0)
}

/// Each of the `tries` shakes all boxes, and each box keeps the place from the try that suited it best.
pub(super) fn shake(
    observation: &Observation,
    refiner: Refiner,
    estimate: Estimate,
    tries: u64,
    seed: u64,
) -> Estimate {
    let Figure { boxes, scale } = estimate.figure;
    let (model, priors) = (&observation.calibration.model, &observation.calibration.priors);
    let shaken = |attempt: u64| {
        let boxes = Part::BOXES.map(|part| {
            let [x, y, z, twist, tip, ..] = noise([part as u8, attempt as u8], seed);
            let (placed, centre) = (boxes[part as usize], model.shape(part).centre * scale);
            let along = placed.rotation * Vec3::Y;
            let across = along.cross(placed.position).normalize_or_zero();
            let rotation = Quat::from_scaled_axis(along * TWIST * twist + across * TIP * tip) * placed.rotation;
            let position = placed.position + placed.rotation * centre - rotation * centre + SHIFT * Vec3::new(x, y, z);
            Placement { rotation, position, ..placed }
        });
        refiner.finish(observation, Figure { boxes, scale })
    };
    let mut all: Vec<Estimate> = (0..tries).into_par_iter().map(shaken).collect();
    all.insert(0, estimate);
    let boxes = Part::BOXES.map(|part| {
        let cost = |Estimate { comparison, figure, .. }: &Estimate| {
            let own = part as usize;
            comparison.wrong[own] + comparison.short[own] - comparison.bonus[own]
                + priors.of_box(part, &figure[part], &figure.socket(part))
        };
        let best = all.iter().min_by(|one, other| cost(one).total_cmp(&cost(other))).unwrap_or(&all[0]);
        best.figure.scaled(scale / best.figure.scale)[part]
    });
    all.push(refiner.finish(observation, Figure { boxes, scale }));
    Estimate::best(all).expect("there is one")
}
