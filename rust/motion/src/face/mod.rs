//! Faces: blend shapes, and the bones of the eyes and the jaw.

mod bones;
mod names;

use std::collections::BTreeMap;

pub(crate) use self::bones::carry_bones;
use self::names::ShapeName;
use crate::Curve;

/// A weight that stays below this shows nothing. Exporters key hundreds of such shapes.
const UNSEEN: f32 = 0.005;

/// The keys of one blend shape. At 1 it is fully shown.
#[derive(Clone, Debug, PartialEq)]
pub struct Expression {
    pub name: String,
    pub weights: Curve<f32>,
}

impl Expression {
    /// Those of the `curves` that show, and of several with one name, as a head and its teeth have, the first.
    pub fn those_seen(curves: impl IntoIterator<Item = (String, Curve<f32>)>) -> Vec<Self> {
        let mut by_name = BTreeMap::new();
        for (name, weights) in curves {
            let values = weights.values();
            if values.iter().all(|weight| weight.is_finite()) && values.iter().any(|weight| weight.abs() > UNSEEN) {
                by_name.entry(name).or_insert(weights);
            }
        }
        by_name.into_iter().map(|(name, weights)| Self { name, weights }).collect()
    }

    pub(crate) fn moves(&self) -> bool {
        self.weights.values().iter().any(|weight| (weight - self.weights.values()[0]).abs() > UNSEEN)
    }

    pub(crate) fn with_weights(&self, weights: Curve<f32>) -> Self {
        Self { name: self.name.clone(), weights }
    }
}

/// Puts `expressions` on the blend `shapes` that are their like. Also gives the names of those that found no place.
pub fn place_expressions<'a>(
    expressions: &[Expression],
    shapes: impl IntoIterator<Item = &'a str>,
    is_mirrored: bool,
) -> (Vec<Expression>, Vec<String>) {
    let shapes: Vec<(&str, ShapeName)> = shapes.into_iter().map(|name| (name, ShapeName::new(name))).collect();
    let (mut givers, mut unplaced) = (BTreeMap::<&str, Vec<_>>::new(), Vec::new());
    for Expression { name, weights } in expressions {
        let own = if is_mirrored { ShapeName::new(name).mirrored() } else { ShapeName::new(name) };
        let places = own.places_among(&shapes);
        unplaced.extend(places.is_empty().then(|| name.clone()));
        places.into_iter().for_each(|(shape, share)| givers.entry(shape).or_default().push((weights, share)));
    }
    let placed = givers.into_iter().map(|(name, givers)| Expression { name: name.into(), weights: sum(&givers) });
    (placed.collect(), unplaced)
}

fn sum(curves: &[(&Curve<f32>, f32)]) -> Curve<f32> {
    if let [(only, share)] = curves {
        return only.keys().map(|(time, weight)| (time, weight * share)).collect();
    }
    let mut times: Vec<f32> = curves.iter().flat_map(|(curve, _)| curve.times()).copied().collect();
    times.sort_by(f32::total_cmp);
    times.dedup();
    let at = |time| curves.iter().map(|(curve, share)| curve.sample(time).unwrap_or(0.0) * share).sum::<f32>();
    times.into_iter().map(|time| (time, at(time).min(1.0))).collect()
}
