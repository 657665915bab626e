//! The figure's surface, for one skin.

use glam::{Vec2, Vec3};

use crate::{Figure, Part, Shape, Skin};

/// Distinct values of [`Quad::face`]: six boxes, two halves, six sides.
pub const FACES: usize = 72;
/// Strips into which a face along the mitre is cut, since two triangles would skew its texture.
const STRIPS: usize = 4;

/// One side of one layer of a box.
#[derive(Clone, Copy, Debug)]
pub struct Face {
    pub part: Part,
    pub side: usize,
    pub is_overlay: bool,
    pub normal: Vec3,
    /// The top left corner, and the way to the right and the bottom edge, in the box's space.
    pub corner: Vec3,
    pub right: Vec3,
    pub down: Vec3,
    /// The same in the skin, in texels.
    pub skin_corner: Vec2,
    pub skin_size: Vec2,
}

/// A patch of the posed surface.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Quad {
    /// In the world, anticlockwise as seen from outside.
    pub corners: [Vec3; 4],
    /// In texels.
    pub uvs: [Vec2; 4],
    pub normal: Vec3,
    /// An overlay has holes, and is seen from both sides. The base layer is opaque whatever the skin's alpha.
    pub is_overlay: bool,
    /// The box times 12, plus 6 on the half that a bend moves, plus the side.
    pub face: u8,
}

/// The faces that a skin draws on.
#[derive(Clone, Debug)]
pub struct Model {
    skin: Skin,
    faces: Vec<Face>,
}

impl Model {
    pub fn new(skin: Skin) -> Self {
        let layers = [false, true].into_iter().flat_map(|is_overlay| Part::BOXES.map(|part| (part, is_overlay)));
        let mut faces: Vec<Face> =
            layers.flat_map(|(part, is_overlay)| faces(part, skin.is_slim(), is_overlay)).collect();
        faces.retain(|face| !face.is_overlay || face.texels().any(|at| skin.image()[at][3] >= 128));
        Self { skin, faces }
    }

    pub fn skin(&self) -> &Skin {
        &self.skin
    }

    pub fn faces(&self) -> &[Face] {
        &self.faces
    }

    pub fn shape(&self, part: Part) -> Shape {
        Shape::of(part, self.skin.is_slim())
    }

    pub fn quads(&self, figure: &Figure) -> Vec<Quad> {
        let mut quads = Vec::with_capacity(4 * self.faces.len());
        for layer in self.faces.chunk_by(|one, other| (one.part, one.is_overlay) == (other.part, other.is_overlay)) {
            self.add_layer(layer, figure, &mut quads);
        }
        quads
    }

    fn add_layer(&self, layer: &[Face], figure: &Figure, quads: &mut Vec<Quad>) {
        let Face { part, is_overlay, .. } = layer[0];
        let (shape, placed) = (self.shape(part), figure[part]);
        let bender = shape.bender(placed.bend, placed.axis, if is_overlay { shape.growth } else { 0.0 });
        let fold = shape.fold(placed.bend, placed.axis);
        for face in layer {
            let is_folded = face.normal.y == 0.0 && part != Part::Head;
            let is_skewed = is_folded && placed.bend.abs() > 0.1 && (face.normal.x != 0.0 || placed.axis != 0.0);
            let cells = Vec2::new(if is_skewed { STRIPS as f32 } else { 1.0 }, if is_folded { 2.0 } else { 1.0 });
            let mut order = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y];
            if face.right.cross(face.down).dot(face.normal) < 0.0 {
                order.reverse();
            }
            for cell in (0..cells.element_product() as u32)
                .map(|at| Vec2::new((at % cells.x as u32) as f32, (at / cells.x as u32) as f32))
            {
                let across = order.map(|corner| (cell + corner) / cells);
                let moves =
                    (face.point((cell + 0.5) / cells) - shape.centre).y * shape.moving_side > 0.0 && part != Part::Head;
                quads.push(Quad {
                    corners: across
                        .map(|at| placed.position + placed.rotation * bender.apply(face.point(at)) * figure.scale),
                    uvs: across.map(|at| face.skin_corner + at * face.skin_size),
                    normal: placed.rotation * if moves { fold * face.normal } else { face.normal },
                    is_overlay,
                    face: (part as usize * 12 + usize::from(moves) * 6 + face.side) as u8,
                });
            }
        }
    }
}

impl Face {
    /// `across` runs from 0 to 1, rightwards and downwards.
    pub fn point(&self, across: Vec2) -> Vec3 {
        self.corner + self.right * across.x + self.down * across.y
    }

    pub fn texels(&self) -> impl Iterator<Item = (u32, u32)> + use<> {
        let (from, to) = (self.skin_corner.as_uvec2(), (self.skin_corner + self.skin_size).as_uvec2());
        (from.y..to.y).flat_map(move |y| (from.x..to.x).map(move |x| (x, y)))
    }
}

fn faces(part: Part, is_slim: bool, is_overlay: bool) -> [Face; 6] {
    let shape = Shape::of(part, is_slim);
    let [width, _, depth] = shape.size.to_array();
    let grown = shape.size + if is_overlay { 2.0 * shape.growth } else { 0.0 };
    let (x, y, z) = (Vec3::X, Vec3::Y, Vec3::Z);
    // Normal, texture right, texture down, and place in the skin: top, bottom, right, front, left, back.
    let layout = [
        (-y, x, -z, [depth, 0.0]),
        (y, x, -z, [depth + width, 0.0]),
        (-x, -z, y, [0.0, depth]),
        (-z, x, y, [depth, depth]),
        (x, z, y, [depth + width, depth]),
        (z, -x, y, [2.0 * depth + width, depth]),
    ];
    std::array::from_fn(|side| {
        let (normal, right, down, place) = layout[side];
        Face {
            part,
            side,
            is_overlay,
            normal,
            corner: shape.centre + (normal - right - down) * grown / 2.0,
            right: right * grown,
            down: down * grown,
            skin_corner: Vec2::from(shape.skin_corners[usize::from(is_overlay)].map(|at| at as f32))
                + Vec2::from(place),
            skin_size: Vec2::new(right.abs().dot(shape.size), down.abs().dot(shape.size)),
        }
    })
}
