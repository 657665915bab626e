//! How near a pose's skin is to the floor and to itself, for reports and previews.

use glam::Vec3;

use super::Region;
use crate::pose::{self, LocalPose, ModelPose};
use crate::{Retargeted, Rig, Transform};

/// Leg lengths within which skin is shown as touching.
const TOUCHING: f32 = 0.015;

/// Skin that touches the floor or the body, or is in it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SkinContact {
    pub region: Region,
    /// None for the floor.
    pub against: Option<Region>,
    /// In the skeleton's world.
    pub place: Vec3,
    /// Metres. It is negative for skin that is just clear.
    pub depth: f32,
}

/// The furthest that a clip's keys take the body's shape into something, in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Depths {
    /// None for a clip that has no floor, such as a swim or a climb.
    pub in_floor: Option<f32>,
    /// Of the forearms and hands, in the trunk, the head and the legs.
    pub in_body: f32,
}

impl Rig {
    /// `pose` is in the skeleton's own units.
    pub fn skin_contacts(&self, pose: &[Transform]) -> Vec<SkinContact> {
        let (shape, model, near) = (self.shape(), self.connected_model(pose), TOUCHING * self.leg_length);
        let (body, to_world) = (shape.posed(&model, 1.0), self.world_to_model().inverse());
        let mut contacts = Vec::new();
        for piece in &shape.pieces {
            let lowest = piece.furthest_in(&model, Vec3::NEG_Y);
            let gaps = piece.region.stays_outside().then(|| body.gaps(piece, &model, near));
            let on_body = gaps.into_iter().flatten().map(|(region, gap, corner)| (Some(region), corner, gap));
            let touching = on_body.chain([(None, lowest, lowest.y - shape.floor)]).filter(|it| it.2 < near);
            contacts.extend(touching.map(|(against, place, gap)| SkinContact {
                region: piece.region,
                against,
                place: to_world.apply(place),
                depth: -gap,
            }));
        }
        contacts
    }

    /// Lines in the skeleton's world that show the trunk, the head and the legs in `pose`, `bulk` times as thick as they
    /// were measured, and the hulls of the forearms and hands.
    pub fn body_wires(&self, pose: &[Transform], bulk: f32) -> Vec<[Vec3; 2]> {
        let (shape, model, to_world) = (self.shape(), self.connected_model(pose), self.world_to_model().inverse());
        let body = shape.posed(&model, bulk);
        let arms = shape.pieces.iter().filter(|piece| piece.region.stays_outside());
        body.wires()
            .chain(arms.flat_map(|piece| piece.wires(&model)))
            .map(|ends| ends.map(|it| to_world.apply(it)))
            .collect()
    }

    /// `made` is for this rig. Each of its frames is looked at.
    pub fn depths(&self, made: &Retargeted) -> Depths {
        let (clip, mut pose) = (&made.clip, LocalPose::at_rest(self.skeleton()));
        let (mut in_floor, mut in_body) = (0.0f32, 0.0f32);
        for frame in 0..=(clip.duration * clip.frame_rate).round() as usize {
            pose::sample(clip, frame as f32 / clip.frame_rate, &mut pose);
            for contact in self.skin_contacts(&pose) {
                let deepest = if contact.against.is_some() { &mut in_body } else { &mut in_floor };
                *deepest = deepest.max(contact.depth);
            }
        }
        Depths { in_floor: made.has_floor.then_some(in_floor), in_body }
    }

    fn connected_model(&self, pose: &[Transform]) -> ModelPose {
        let (real, mut model) = (self.model_pose(&self.to_rigid(pose)), self.connected().rest_model.clone());
        (0..real.len()).for_each(|bone| model[self.connected_bone(bone)] = real[bone]);
        model
    }
}
