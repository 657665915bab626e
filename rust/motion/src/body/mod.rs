//! A character's flesh, in two cheap forms: *solids* that tell how far a point is from the skin, and small convex
//! *pieces* that tell how far the skin reaches in a direction. A piece against a solid, or against the floor, is then
//! one lookup and a few dot products. Lengths are in metres.

mod average;
mod depth;
mod flesh;
mod loose;
mod measure;
mod piece;
mod posed;
mod region;
mod skin;
mod solid;

use glam::Vec3;

pub use self::depth::{Depths, SkinContact};
pub use self::piece::{Hull, Piece};
pub(crate) use self::posed::{PosedBody, Surface};
pub use self::region::Region;
pub use self::skin::{Skin, SkinVertex};
pub(crate) use self::solid::{Solid, Spot};

use crate::pose::ModelPose;

/// The shape of a [`Rig`](crate::Rig)'s body, on the bones of its connected skeleton.
#[derive(Clone, Debug)]
pub struct BodyShape {
    /// One for each of [`Region::SOLIDS`], in that order.
    pub(crate) solids: Vec<Solid>,
    /// In order of region.
    pub(crate) pieces: Vec<Piece>,
    /// The height of the soles at rest. A mesh may stand a little off its skeleton's floor.
    pub(crate) floor: f32,
    /// False for an average body in the rig's proportions.
    pub(crate) is_measured: bool,
}

impl BodyShape {
    pub fn is_measured(&self) -> bool {
        self.is_measured
    }

    pub fn pieces(&self, region: Region) -> impl Iterator<Item = &Piece> + Clone {
        let first = self.pieces.partition_point(|piece| piece.region < region);
        self.pieces[first..].iter().take_while(move |piece| piece.region == region)
    }

    /// The mean radius of the trunk, the head, and each thigh and shin: enough to tell one build from another. An
    /// average body has none.
    pub fn girths(&self) -> Vec<f32> {
        self.solids.iter().filter(|_| self.is_measured).map(Solid::mean_radius).collect()
    }

    /// In the pose `model`, from the floor.
    pub(crate) fn height(&self, model: &ModelPose) -> f32 {
        self.pieces.iter().map(|piece| piece.furthest_in(model, Vec3::Y).y - self.floor).fold(0.0, f32::max)
    }

    /// To go with the mirror image of its rig.
    pub(crate) fn mirrored(&self) -> Self {
        let opposite = |region: Region| self.solids.iter().find(|solid| solid.region == region.mirrored());
        Self {
            solids: Region::SOLIDS.into_iter().filter_map(opposite).map(Solid::mirrored).collect(),
            pieces: self.pieces.iter().map(Piece::mirrored).collect(),
            ..*self
        }
        .in_order()
    }

    fn in_order(mut self) -> Self {
        self.pieces.sort_by_key(|piece| piece.region);
        self
    }
}
