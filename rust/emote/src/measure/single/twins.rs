//! What one limb of a pair says of the other. They often do the same, and from the side either passes for the other.

use glam::Vec3;
use understudy_figure::{Figure, Part, Placement};

use crate::measure::priors::{MIRROR, PAIRS, gap, mirrored, untwisted};

/// From a limb's pivot to about its far end.
const REACH: Vec3 = Vec3::new(0.0, 10.0, 0.0);

/// A limb as its twin's mirror image, and parallel to it. Nothing for any other box.
pub(super) fn like_its_twin(figure: &Figure, limb: Part) -> impl Iterator<Item = Placement> {
    let twin = PAIRS.into_iter().find(|pair| pair.contains(&limb)).map(|pair| pair[usize::from(pair[0] == limb)]);
    twin.into_iter().flat_map(move |twin| {
        let (socket, placed) = (figure.socket(limb), figure[twin]);
        let position = socket.position + socket.rotation * (MIRROR * gap(figure, twin));
        [mirrored(figure, twin), placed.rotation].map(|rotation| Placement { rotation, position, ..placed })
    })
}

/// Each limb of the pair reaching for where the camera sees the other's end: from its socket, and from where it is.
pub(super) fn exchanged(figure: &Figure, [one, other]: [Part; 2]) -> [Figure; 2] {
    let reaching = |limb: Part, twin: Part, from: Vec3| {
        let (end, torso) = (figure[twin].position + figure[twin].rotation * REACH * figure.scale, figure.socket(limb));
        let sight = end.normalize();
        let across = (end - from).reject_from_normalized(sight);
        let depth = (REACH.length_squared() * figure.scale.powi(2) - across.length_squared()).max(0.0).sqrt();
        let along = (across + sight * depth.copysign((end - figure[twin].position).dot(sight))).normalize();
        let rotation = torso.rotation * untwisted(torso.rotation.conjugate() * along);
        Placement { rotation: rotation.normalize(), position: from, ..figure[twin] }
    };
    [[one, other].map(|limb| figure.socket(limb).position), [one, other].map(|limb| figure[limb].position)].map(
        |[from, other_from]| figure.with(one, reaching(one, other, from)).with(other, reaching(other, one, other_from)),
    )
}
