//! The layers' poses, blended into one.

use std::ops::Range;

use glam::Quat;
use understudy_motion::pose::{self, BlendWeights, LocalPose, ModelPose};
use understudy_motion::{Clip, Transform};

use super::layer::Layer;
use super::mask::Body;
use super::playback::Playback;
use super::schedule::Schedule;
use super::shares::Shares;

pub(super) struct Mixer<'a> {
    body: &'a Body<'a>,
    shares: &'a Shares,
    inputs: Vec<Input>,
    /// All the bones, cut before each that some layer keeps in model space: that needs its parents blended first.
    spans: Vec<Range<usize>>,
    rest: LocalPose<Transform>,
    pose: LocalPose<Transform>,
}

struct Input {
    playback: Playback,
    /// By bone.
    weights: Vec<BlendWeights>,
    /// Only for a layer in model space.
    model: Option<ModelPose<Transform>>,
}

impl<'a> Mixer<'a> {
    pub(super) fn new(body: &'a Body, layers: &[Layer], schedules: &[Schedule], shares: &'a Shares) -> Self {
        let count = body.skeleton.bones().len();
        let input = |(index, (layer, &schedule)): (usize, (&Layer, &Schedule))| {
            let weights: Vec<_> = (0..count).map(|bone| shares.blend_weights(index, bone)).collect();
            let is_needed =
                |bone: usize| bone < count && (layer.is_in_model_space || weights[bone] != BlendWeights::default());
            let tracks = layer.clip.tracks.iter().filter(|track| is_needed(track.bone)).cloned().collect();
            let clip = Clip {
                info: layer.clip.info.clone(),
                ..Clip::new("", layer.clip.duration, layer.clip.frame_rate, tracks)
            };
            let model = layer.is_in_model_space.then(ModelPose::default);
            Input { playback: Playback::new(clip, body, schedule), weights, model }
        };
        let is_cut = |&bone: &usize| bone == 0 || (0..layers.len()).any(|layer| shares.is_in_model_space(layer, bone));
        let cuts: Vec<usize> = (0..count).filter(is_cut).chain([count]).collect();
        let rest = LocalPose::at_rest(body.skeleton);
        Self {
            body,
            shares,
            inputs: layers.iter().zip(schedules).enumerate().map(input).collect(),
            spans: cuts.windows(2).map(|pair| pair[0]..pair[1]).collect(),
            pose: rest.clone(),
            rest,
        }
    }

    pub(super) fn pose_at(&mut self, time: f32) -> &LocalPose<Transform> {
        for Input { playback, model, .. } in &mut self.inputs {
            playback.seek(time);
            if let Some(model) = model {
                pose::local_to_model(self.body.skeleton, &playback.pose, model);
            }
        }
        self.pose.copy_from_slice(&self.rest);
        for span in &self.spans {
            for (layer, Input { playback, weights, model }) in self.inputs.iter_mut().enumerate() {
                if let Some(model) = model.as_ref().filter(|_| self.shares.is_in_model_space(layer, span.start)) {
                    playback.pose[span.start].rotation = facing_as_in(model, span.start, &self.pose, self.body);
                }
                pose::blend(&mut self.pose, &playback.pose, span.clone().map(|bone| (bone, weights[bone])));
            }
        }
        &self.pose
    }
}

/// The local rotation with which `bone` faces in `composite` as it does in its `own` clip. Both are taken relative to
/// the root, so that the layer still turns with the character.
fn facing_as_in(own: &ModelPose<Transform>, bone: usize, composite: &LocalPose<Transform>, body: &Body) -> Quat {
    let in_composite = |bone: usize| pose::model_transform(body.skeleton, composite, bone).rotation;
    let root = body.above_hips().filter(|&root| body.skeleton.lineage(bone).any(|above| above == root));
    let root_turn = root.map_or(Quat::IDENTITY, |root| in_composite(root) * own[root].rotation.conjugate());
    let parent = body.skeleton.bones()[bone].parent.map_or(Quat::IDENTITY, in_composite);
    (parent.conjugate() * root_turn * own[bone].rotation).normalize()
}
