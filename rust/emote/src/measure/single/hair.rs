//! Which texels of the head's overlay an unknown skin has. Most have hair or a hat on a part of it. A head that is taken
//! to be all bare or all covered then seems to be nearer or further than it is, and to be seen through another lens.

use glam::{UVec2, Vec2, Vec3};
use rayon::prelude::*;
use understudy_figure::{Face, Figure, Model, Part};

use super::setting::{Posed, Stage};
use crate::Error;
use crate::measure::compare::astray;
use crate::measure::grain::Lattice;
use crate::measure::observation::{Detail, Observation};
use crate::render::{Fragment, Raster};

/// How much a texel's evidence counts for the one next to it, since hair comes in patches.
const NEIGHBOURLY: f32 = 0.5;
/// Square model pixels that a texel of hair must save in each frame, with its neighbours.
const LEAST_SAVING: f32 = 0.05;

/// For each side, a bit for each texel, row by row.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Hair([u64; 6]);

impl Hair {
    pub(super) const NONE: Self = Self([0; 6]);
    pub(super) const ALL: Self = Self([u64::MAX; 6]);

    /// Wherever the frames match the `hooded` model better than the `bald` one.
    pub(super) fn carved(stage: &Stage, [bald, hooded]: [&Model; 2], posed: &Posed) -> Result<Self, Error> {
        let of_frame = |(index, figure): &(usize, Figure)| Ok(savings(&stage.observe(*index)?, [bald, hooded], figure));
        let frames: Vec<_> = posed.par_iter().map(of_frame).collect::<Result<_, Error>>()?;
        let middle = |bit: usize| (Vec2::new((bit % 8) as f32, (bit / 8) as f32) + 0.5) / 8.0;
        let texels = || hood(hooded).flat_map(|face| (0..64).map(|bit| (face.side, bit, face.point(middle(bit)))));
        let mean = |side: usize, bit: usize| frames.iter().map(|it| it[side][bit]).sum::<f32>() / frames.len() as f32;
        let savings: Vec<(Vec3, f32)> = texels().map(|(side, bit, place)| (place, mean(side, bit))).collect();

        let mut hair = Self::NONE;
        for (side, bit, own) in texels() {
            let near = savings.iter().map(|(place, saving)| saving * NEIGHBOURLY.powf(own.distance_squared(*place)));
            hair.0[side] |= u64::from(near.sum::<f32>() > LEAST_SAVING) << bit;
        }
        Ok(hair)
    }

    pub(super) fn covers(&self, face: &Face, texel: UVec2) -> bool {
        self.0[face.side] >> bit(face, texel) & 1 == 1
    }

    /// For a figure that is [turned round](super::facing::turned_round).
    pub(super) fn turned_round(&self) -> Self {
        let [top, bottom, right, front, left, back] = self.0;
        Self([top.reverse_bits(), bottom.reverse_bits(), left, back, right, front])
    }
}

fn hood(model: &Model) -> impl Iterator<Item = &Face> {
    model.faces().iter().filter(|face| face.part == Part::Head && face.is_overlay)
}

fn bit(face: &Face, texel: UVec2) -> usize {
    (texel - face.skin_corner.as_uvec2()).dot(UVec2::new(1, 8)) as usize
}

/// The square model pixels that each texel of the hood saves in one frame, by its outline and by its grain.
fn savings(observation: &Observation, [bald, hooded]: [&Model; 2], figure: &Figure) -> [[f32; 64]; 6] {
    let (picture, sides) = (&observation.pictures(Detail::Fine)[0], Vec::from_iter(hood(hooded)));
    let [without, with] = [bald, hooded].map(|model| Raster::new(&model.quads(figure), model.skin(), &picture.lens));
    let (lattices, mut savings) = (Lattice::all(hooded, figure, &picture.lens), [[0.0; 64]; 6]);
    for (pixel, hair) in picture.pixels().map(|pixel| (pixel, with.at(pixel))) {
        let (outside, edge) = (picture.at(pixel).w, picture.edges[picture.index(pixel)]);
        let cost = |fragment: Fragment| {
            let point = picture.lens.unproject(pixel.as_vec2() + 0.5, fragment.depth);
            astray(outside) - lattices[Lattice::index(fragment)].gain(edge, point)
        };
        if hair.part() == Part::Head && hair.is_overlay() {
            let (face, below) = (sides[usize::from(hair.face % 6)], without.at(pixel));
            let saving = if below.is_some() { cost(below) } else { astray(-outside) } - cost(hair);
            savings[face.side][bit(face, hair.texel())] += saving / picture.pixels_per_texel.powi(2);
        }
    }
    savings
}

#[cfg(test)]
mod tests {
    use understudy_figure::Skin;

    use super::*;

    #[test]
    fn hair_that_is_turned_round_with_its_head_stays_where_it_was() {
        let hooded = Model::new(
            Skin::from_image(image::RgbaImage::from_fn(64, 64, |x, _| [9, 9, 9, 255 * u8::from(x > 0)].into()))
                .unwrap(),
        );
        let places = |hair: Hair| -> Vec<Vec3> {
            let texels = hood(&hooded).flat_map(|face| face.texels().map(move |at| (face, UVec2::from(at))));
            let middle = |(face, at): (&Face, UVec2)| face.point((at.as_vec2() + 0.5 - face.skin_corner) / 8.0);
            texels.filter(|&(face, at)| hair.covers(face, at)).map(middle).collect()
        };
        let hair = Hair([0b11, 1 << 9, 1 << 20, 0b101, 1 << 63, 1 << 40]);
        let turned = places(hair.turned_round());
        assert_eq!(turned.len(), 8);
        for place in places(hair) {
            assert!(turned.iter().any(|it| it.abs_diff_eq(place * Vec3::new(-1.0, 1.0, -1.0), 1e-4)), "{place}");
        }
    }
}
