//! The block figure: six boxes, of which all but the head bend.

use std::ops::{Index, IndexMut};

use glam::{Quat, Vec3};

use crate::{Channel, Part, Pose, Shape};

/// The point about which the torso folds, in model space.
pub const WAIST: Vec3 = Vec3::new(0.0, 6.0, 0.0);
/// The height about which the body turns.
const BODY_PIVOT: Vec3 = Vec3::new(0.0, 0.7 * Pose::BLOCK, 0.0);
const NECK_ABOVE_PIVOT: Vec3 = Vec3::new(0.0, 24.016 - BODY_PIVOT.y, 0.0);
const MODEL_TO_ENTITY: Quat = Quat::from_xyzw(0.0, 0.0, 1.0, 0.0);
const ENTITY_TO_WORLD: Quat = Quat::from_xyzw(0.0, 1.0, 0.0, 0.0);

/// One box in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    pub rotation: Quat,
    /// Of its pivot.
    pub position: Vec3,
    pub bend: f32,
    pub axis: f32,
}

/// A pose in the world: where each box is, independent of the others.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Figure {
    pub boxes: [Placement; 6],
    /// World units in a model pixel.
    pub scale: f32,
}

impl Figure {
    /// In a world of model pixels, where the soles rest at the origin.
    pub fn new(pose: &Pose) -> Self {
        let body = ENTITY_TO_WORLD * pose.rotation(Part::Body);
        let rotation = body * MODEL_TO_ENTITY;
        let neck = ENTITY_TO_WORLD * (pose.position(Part::Body) * Pose::BLOCK + BODY_PIVOT) + body * NECK_ABOVE_PIVOT;
        let [bend, axis] = [Channel::Bend, Channel::Axis].map(|channel| pose[(Part::Body, channel)]);
        let boxes = Part::BOXES.map(|part| {
            let carry = if part.is_carried() { Shape::of(Part::Torso, false).fold(bend, axis) } else { Quat::IDENTITY };
            let shared = if part == Part::Torso { 1.0 } else { 0.0 };
            Placement {
                rotation: rotation * carry * pose.rotation(part),
                position: neck + rotation * (WAIST + carry * (pose.position(part) - WAIST)),
                bend: if part == Part::Head { 0.0 } else { pose[(part, Channel::Bend)] + shared * bend },
                axis: pose[(part, Channel::Axis)] + shared * axis,
            }
        });
        Self { boxes, scale: 1.0 }
    }

    /// The same figure, with every length multiplied by `factor`.
    #[must_use]
    pub fn scaled(mut self, factor: f32) -> Self {
        self.boxes.iter_mut().for_each(|placed| placed.position *= factor);
        Self { scale: self.scale * factor, ..self }
    }

    #[must_use]
    pub fn moved(mut self, shift: Vec3) -> Self {
        self.boxes.iter_mut().for_each(|placed| placed.position += shift);
        self
    }

    /// About the origin.
    #[must_use]
    pub fn turned(mut self, turn: Quat) -> Self {
        for placed in &mut self.boxes {
            (placed.rotation, placed.position) = (turn * placed.rotation, turn * placed.position);
        }
        self
    }

    #[must_use]
    pub fn with(mut self, part: Part, placed: Placement) -> Self {
        self[part] = placed;
        self
    }

    /// The pose that has the torso's own channels at rest, in model pixels.
    pub fn pose(&self) -> Pose {
        let figure = self.scaled(1.0 / self.scale);
        let torso = figure[Part::Torso];
        let body = torso.rotation * MODEL_TO_ENTITY.conjugate();
        let mut pose = Pose::default();
        pose.set_rotation(Part::Body, ENTITY_TO_WORLD.conjugate() * body);
        pose.set_position(
            Part::Body,
            (ENTITY_TO_WORLD.conjugate() * (torso.position - body * NECK_ABOVE_PIVOT) - BODY_PIVOT) / Pose::BLOCK,
        );
        pose[(Part::Body, Channel::Bend)] = torso.bend;
        for part in &Part::BOXES[1..] {
            let (socket, placed) = (figure.socket(*part), figure[*part]);
            pose.set_rotation(*part, socket.rotation.conjugate() * placed.rotation);
            pose.set_position(*part, part.pivot() + socket.rotation.conjugate() * (placed.position - socket.position));
            pose[(*part, Channel::Bend)] = placed.bend;
        }
        pose
    }

    /// Where `part` would be at rest on this torso.
    pub fn socket(&self, part: Part) -> Placement {
        let torso = self[Part::Torso];
        let carry = if part.is_carried() { Quat::from_rotation_x(torso.bend) } else { Quat::IDENTITY };
        let position = torso.position + torso.rotation * (WAIST + carry * (part.pivot() - WAIST)) * self.scale;
        Placement { rotation: torso.rotation * carry, position, bend: 0.0, axis: 0.0 }
    }

    /// Where a point of `part`'s unbent box, given from its pivot, is in the world.
    pub fn point(&self, part: Part, is_slim: bool, point: Vec3) -> Vec3 {
        let placed = self[part];
        placed.position
            + placed.rotation * Shape::of(part, is_slim).bender(placed.bend, placed.axis, 0.0).apply(point) * self.scale
    }

    /// The 44 points by which a fit is scored: the corners of the head and the torso; then for each limb the corners
    /// of its far end, and the centres of its near end, its middle and its far end.
    pub fn landmarks(&self, is_slim: bool) -> Vec<Vec3> {
        let sign = |bits: usize, bit: usize| if bits >> bit & 1 == 0 { -1.0 } else { 1.0 };
        let corners: Vec<Vec3> = (0..8).map(|at| Vec3::new(sign(at, 0), sign(at, 1), sign(at, 2))).collect();
        let far_end = (0..4).map(|at| Vec3::new(sign(at, 0), 1.0, sign(at, 1)));
        let limb: Vec<Vec3> = far_end.chain([Vec3::NEG_Y, Vec3::ZERO, Vec3::Y]).collect();
        let parts = [(Part::Head, &corners), (Part::Torso, &corners)]
            .into_iter()
            .chain(Part::BOXES[2..].iter().map(|&part| (part, &limb)));
        let points = parts.flat_map(|(part, points)| {
            let shape = Shape::of(part, is_slim);
            points.iter().map(move |point| self.point(part, is_slim, shape.centre + point * shape.size / 2.0))
        });
        points.collect()
    }
}

impl Index<Part> for Figure {
    type Output = Placement;

    /// The body is where its torso is.
    fn index(&self, part: Part) -> &Placement {
        &self.boxes[part as usize % 6]
    }
}

impl IndexMut<Part> for Figure {
    fn index_mut(&mut self, part: Part) -> &mut Placement {
        &mut self.boxes[part as usize % 6]
    }
}
