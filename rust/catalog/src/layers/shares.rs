//! How much of each bone each layer has.

use understudy_motion::pose::BlendWeights;
use understudy_motion::{Humanoid, Skeleton, Track};

use super::error::Error;
use super::layer::Layer;
use super::mask::{Body, Mask};

/// A part of a bone's transform. Layers share each on its own.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Channel {
    Translation,
    Rotation,
    Scale,
}

const CHANNELS: [Channel; 3] = [Channel::Translation, Channel::Rotation, Channel::Scale];

pub(super) struct Shares {
    /// By bone and channel, each layer's share; the rest pose has what they leave. None where no layer writes.
    shares: Vec<[Option<Vec<f32>>; 3]>,
    /// By layer and bone: whether the rotation is kept in model space, and not relative to the parent.
    in_model_space: Vec<Vec<bool>>,
    thighs: Vec<usize>,
}

/// What one layer asks for, by bone.
struct Claim<'a> {
    layer: &'a Layer<'a>,
    selected: Vec<bool>,
    tracks: Vec<Option<&'a Track>>,
    in_model_space: Vec<bool>,
}

impl<'a> Claim<'a> {
    fn new(layer: &'a Layer, body: &Body, spine: &[usize]) -> Result<Self, Error> {
        let (bones, selected) = (body.skeleton.bones(), body.select(&layer.mask)?);
        let mut tracks = vec![None; bones.len()];
        for track in layer.clip.tracks.iter().filter(|track| track.bone < bones.len()) {
            tracks[track.bone] = Some(track);
        }
        // Only where it meets other layers: below that, its local rotations give the same.
        let meets_others = |bone: usize| bones[bone].parent.is_some_and(|it| !selected[it]) || spine.contains(&bone);
        let is_held =
            |bone: usize| layer.is_in_model_space && selected[bone] && meets_others(bone) && !body.is_base(bone);
        let in_model_space = (0..bones.len()).map(is_held).collect();
        Ok(Self { layer, selected, tracks, in_model_space })
    }

    fn keys(&self, bone: usize, channel: Channel) -> bool {
        let track = self.tracks[bone];
        match channel {
            Channel::Translation => track.is_some_and(|track| !track.translation.is_empty()),
            Channel::Rotation => self.in_model_space[bone] || track.is_some_and(|track| !track.rotation.is_empty()),
            Channel::Scale => track.is_some_and(|track| !track.scale.is_empty()),
        }
    }

    fn weight(&self, bone: usize, spine: &[usize]) -> f32 {
        let place = spine.iter().position(|&vertebra| vertebra == bone).filter(|_| self.layer.is_graded);
        self.layer.weight * place.map_or(1.0, |place| (place + 1) as f32 / spine.len() as f32)
    }
}

/// By bone, the weight that one `layer` has over others, and whether it keeps the bone in model space.
pub fn claims(skeleton: &Skeleton, humanoid: Option<&Humanoid>, layer: &Layer) -> Result<Vec<(f32, bool)>, Error> {
    let body = Body { skeleton, humanoid };
    let spine = body.spine();
    let claim = Claim::new(layer, &body, &spine)?;
    let has = |bone: usize| claim.selected[bone] && CHANNELS.into_iter().any(|channel| claim.keys(bone, channel));
    let of_bone =
        |bone| if has(bone) { (claim.weight(bone, &spine), claim.in_model_space[bone]) } else { (0.0, false) };
    Ok((0..skeleton.bones().len()).map(of_bone).collect())
}

impl Shares {
    pub(super) fn new(body: &Body, layers: &[Layer]) -> Result<Self, Error> {
        let spine = body.spine();
        let claims: Vec<Claim> =
            layers.iter().map(|layer| Claim::new(layer, body, &spine)).collect::<Result<_, _>>()?;
        let of_bone = |bone| CHANNELS.map(|channel| divide(&claims, bone, channel, body.is_base(bone), &spine));
        Ok(Self {
            shares: (0..body.skeleton.bones().len()).map(of_bone).collect(),
            in_model_space: claims.into_iter().map(|claim| claim.in_model_space).collect(),
            thighs: body.thighs(),
        })
    }

    pub(super) fn is_written(&self, bone: usize, channel: Channel) -> bool {
        self.shares[bone][channel as usize].is_some()
    }

    pub(super) fn is_in_model_space(&self, layer: usize, bone: usize) -> bool {
        self.in_model_space[layer][bone]
    }

    /// From 0 to 1.
    pub(super) fn of_legs(&self, layer: usize) -> f32 {
        let shares = self.thighs.iter().filter_map(|&thigh| self.shares[thigh][Channel::Rotation as usize].as_ref());
        shares.map(|shares| shares[layer] / self.thighs.len() as f32).sum()
    }

    /// What gives `layer` its share, when the layers are blended in order onto the rest pose.
    pub(super) fn blend_weights(&self, layer: usize, bone: usize) -> BlendWeights {
        let [translation, rotation, scale] = self.shares[bone].each_ref().map(|shares| match shares {
            Some(shares) if shares[layer] > 0.0 => {
                shares[layer] / (1.0 - shares[layer + 1..].iter().sum::<f32>()).max(shares[layer])
            }
            _ => 0.0,
        });
        BlendWeights { translation, rotation, scale }
    }
}

/// Each layer that has the bone takes its weight of what those before it left, and the legs' clip takes the remainder.
fn divide(claims: &[Claim], bone: usize, channel: Channel, is_base: bool, spine: &[usize]) -> Option<Vec<f32>> {
    let is_lower = |layer: usize| claims[layer].layer.mask == Mask::Lower;
    // The legs' layer has the hips even where it leaves them at rest.
    let owns = |layer: usize| is_base && is_lower(layer);
    let has = |&layer: &usize| claims[layer].selected[bone] && (owns(layer) || claims[layer].keys(bone, channel));
    let mut claimants: Vec<usize> = (0..claims.len()).filter(has).collect();
    if claimants.is_empty() {
        return None;
    }
    claimants.sort_by_key(|&layer| !owns(layer));
    let (mut shares, mut left) = (vec![0.0; claims.len()], 1.0);
    for layer in claimants {
        shares[layer] = left * claims[layer].weight(bone, spine);
        left -= shares[layer];
    }
    if let Some(legs) = (0..claims.len()).find(|&layer| is_lower(layer) && !claims[layer].selected[bone]) {
        shares[legs] = left;
    }
    Some(shares)
}
