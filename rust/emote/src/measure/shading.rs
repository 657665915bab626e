//! How bright a face is for the way that it is turned. Once that is known, a limb that points towards the camera is lit
//! otherwise than one that points away, though both have the same outline.

use std::ops::RangeInclusive;

use glam::{Mat3A, Vec3A};
use understudy_figure::FACES;

/// How far a face's shade may be from the average while the light is unknown. Colours are square roots, so this is 0.56
/// to 1.56 of the light.
pub(super) const ANY_SHADE: RangeInclusive<f32> = 0.75..=1.25;
/// A shade may be off by this, and by so many times what the light leaves unexplained.
const LEAST_PLAY: f32 = 0.015;
const DEVIATIONS: f32 = 2.0;
/// Square model pixels: the most that one look at a face counts for, and the least over all looks that shows its shade.
const CLEAR: f32 = 12.0;
/// The weight of the belief that the light is even, which holds where the faces never turn.
const EVENNESS: f32 = 2.0;

/// One face in one frame.
#[derive(Clone, Copy)]
pub(super) struct Look {
    pub face: usize,
    pub normal: Vec3A,
    /// Its brightness over the skin's.
    pub shade: f32,
    /// In square model pixels.
    pub area: f32,
}

pub(super) struct Shading {
    /// What a normal is dotted with.
    slope: Vec3A,
    /// By face, what that is added to. None for one that was hardly seen.
    levels: [Option<f32>; FACES],
    play: f32,
}

impl Shading {
    /// A skin that `was_gathered` has light on it already, and another on each face. Then only a change of shade tells.
    pub(super) fn of(looks: &[Look], was_gathered: bool) -> Self {
        let group = |face: usize| if was_gathered { face } else { 0 };
        let mut shading = Self { slope: Vec3A::ZERO, levels: [None; FACES], play: f32::INFINITY };
        for _ in 0..3 {
            let miss = |look: &Look| shading.expected(look.face, look.normal).map_or(0.0, |shade| look.shade - shade);
            // A look that misses is mostly of a box in the wrong place.
            let weight = |look: &Look| look.area.min(CLEAR) / (1.0 + (miss(look) / shading.play).powi(2));
            let mut sums = [(Vec3A::ZERO, 0.0, 1e-6); FACES];
            for look in looks {
                let (sum, weight) = (&mut sums[group(look.face)], weight(look));
                *sum = (sum.0 + look.normal * weight, sum.1 + look.shade * weight, sum.2 + weight);
            }
            let means = sums.map(|(normal, shade, weight)| (normal / weight, shade / weight));
            let centred =
                |look: &Look| (look.normal - means[group(look.face)].0, look.shade - means[group(look.face)].1);
            let (mut stiffness, mut force) = (Mat3A::IDENTITY * EVENNESS, Vec3A::ZERO);
            for ((turn, change), weight) in looks.iter().map(|look| (centred(look), weight(look))) {
                stiffness += Mat3A::from_cols(turn * turn.x, turn * turn.y, turn * turn.z) * weight;
                force += turn * change * weight;
            }
            let slope = stiffness.inverse() * force;
            let squares =
                looks.iter().map(|look| weight(look) * (centred(look).1 - slope.dot(centred(look).0)).powi(2));
            let deviation = (squares.sum::<f32>() / sums.iter().map(|sum| sum.2).sum::<f32>()).sqrt();
            let level = |at: usize| (sums[at].2 >= CLEAR).then(|| means[at].1 - slope.dot(means[at].0));
            let levels = std::array::from_fn(|face| level(group(face)));
            shading = Self { slope, levels, play: LEAST_PLAY + DEVIATIONS * deviation };
        }
        shading
    }

    fn expected(&self, face: usize, normal: Vec3A) -> Option<f32> {
        self.levels[face].map(|level| level + self.slope.dot(normal))
    }

    /// Those that a face may have, if it is turned that way.
    pub(super) fn shades(&self, face: usize, normal: Vec3A) -> RangeInclusive<f32> {
        self.expected(face, normal).map_or(ANY_SHADE, |shade| shade - self.play..=shade + self.play)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_face_that_swings_under_a_light_shows_which_way_it_has_swung() {
        let normal = |swing: f32| Vec3A::Z.rotate_x(swing);
        for (was_gathered, baked) in [(false, [1.0; 4]), (true, [0.9, 1.0, 1.1, 0.85])] {
            let shade = |face: usize, swing: f32| baked[face] + 0.2 * normal(swing).y;
            let look = |(face, swing)| Look { face, normal: normal(swing), shade: shade(face, swing), area: 30.0 };
            let mut looks: Vec<Look> = (0..40).map(|at| look((at % 4, (at as f32).sin()))).collect();
            looks[7].shade = 0.75;
            let shading = Shading::of(&looks, was_gathered);
            assert!(shading.shades(2, normal(0.4)).contains(&shade(2, 0.4)));
            assert!(!shading.shades(2, normal(-0.4)).contains(&shade(2, 0.4)));
            assert_eq!(shading.shades(9, normal(0.0)) == ANY_SHADE, was_gathered);
        }
    }
}
