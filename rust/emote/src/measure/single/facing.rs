//! Which side of a figure in an unknown skin is its front. Its boxes are the same both ways round.

use std::collections::BTreeMap;
use std::f32::consts::PI;

use glam::{Quat, Vec3, Vec3A};
use understudy_figure::{Figure, Model, Part, Placement, Shape};

use super::setting::Posed;
use super::wardrobe::Gathered;

/// The sides of a box, as the model numbers them.
const FRONT: usize = 3;
const BACK: usize = 5;
/// A side of the head that has not been seen is taken to show this much of a face.
const UNSEEN: f32 = 0.09;
/// What it counts for that the front is towards the camera, and that a radian of knees and elbows bends the right way.
const TOWARDS_THE_CAMERA: f32 = 0.04;
const JOINTS: f32 = 0.1;

pub(super) fn is_back_to_front(gathered: &Gathered, posed: &Posed) -> bool {
    let model = Model::new(gathered.skin.clone());
    let [front, back] = [FRONT, BACK].map(|side| {
        let layers = model.faces().iter().filter(|face| face.part == Part::Head && face.side == side);
        let outermost = layers.flat_map(|face| gathered.seen(face)).map(|texel| ((texel.1, texel.0), texel));
        likeness_to_a_face(&BTreeMap::from_iter(outermost).into_values().collect::<Vec<_>>()).unwrap_or(UNSEEN)
    });
    let evidence = |(_, figure): &(usize, Figure)| {
        let (torso, bend) = (figure[Part::Torso], |part: Part| figure[part].bend.clamp(-1.0, 1.0));
        let bends = bend(Part::LeftLeg) + bend(Part::RightLeg) - bend(Part::LeftArm) - bend(Part::RightArm);
        // Arms reach forwards more than backwards.
        let reach: f32 = [Part::LeftArm, Part::RightArm]
            .map(|arm| -(torso.rotation.conjugate() * figure[arm].rotation * Vec3::Y).z)
            .iter()
            .sum();
        TOWARDS_THE_CAMERA * (torso.rotation * Vec3::Z).dot(torso.position.normalize_or_zero())
            + JOINTS * (bends + reach) / 2.0
    };
    front - back + posed.iter().map(evidence).sum::<f32>() / (posed.len() as f32) < 0.0
}

/// Eyes make the most contrast along a row that a head has. None if too little was seen.
fn likeness_to_a_face(texels: &[(u32, u32, Vec3A)]) -> Option<f32> {
    let contrast = |row: u32| {
        let inner: Vec<_> = texels.iter().filter(|texel| texel.1 == row && (1..7).contains(&texel.0)).collect();
        inner.windows(2).map(|pair| pair[0].2.distance(pair[1].2)).sum::<f32>() / 5.0
    };
    (texels.len() >= 40).then(|| (2..7).map(contrast).fold(0.0, f32::max))
}

/// The same boxes in the same space, each turned half round, with left and right exchanged.
pub(super) fn turned_round(figure: &Figure) -> Figure {
    let others = [Part::Torso, Part::Head, Part::LeftArm, Part::RightArm, Part::LeftLeg, Part::RightLeg];
    let turned = |(part, other): (Part, Part)| {
        let (placed, rotation) = (figure[other], figure[other].rotation * Quat::from_rotation_y(PI));
        let position = placed.position + placed.rotation * Shape::of(other, false).centre
            - rotation * Shape::of(part, false).centre;
        Placement { rotation, position, bend: -placed.bend, axis: 0.0 }
    };
    Figure { boxes: std::array::from_fn(|at| turned((Part::BOXES[at], others[at]))), ..*figure }
}
