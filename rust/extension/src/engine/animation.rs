//! Clips to and from `Animation`.
//!
//! Keys cross in bulk, through the `tracks/N/keys` property in which the engine stores them: for each key, its time,
//! its transition and its value.

use godot::classes::Animation;
use godot::classes::animation::{LoopMode, TrackType};
use godot::prelude::*;
use understudy_motion::{Clip, Curve, Interpolate, Retargeted, Side};

use super::character::Character;
use super::vector_to_engine;

/// `clip` is keyed on the character's skeleton.
pub(crate) fn from_clip(clip: &Clip, character: &Character) -> Gd<Animation> {
    let mut animation = Animation::new_gd();
    animation.set_name(&clip.name);
    animation.set_length(clip.duration);
    animation.set_step(1.0 / clip.frame_rate);
    for track in &clip.tracks {
        let path = bone_path(character, &character.skeleton.bones()[track.bone].name);
        let position = |translation: glam::Vec3| (translation / character.motion_scale).to_array();
        add_track(&mut animation, TrackType::POSITION_3D, &path, &track.translation, position);
        add_track(&mut animation, TrackType::ROTATION_3D, &path, &track.rotation, |rotation| rotation.to_array());
        add_track(&mut animation, TrackType::SCALE_3D, &path, &track.scale, |scale| scale.to_array());
    }
    animation
}

/// With its loop mode, and the metadata that games read.
pub(crate) fn from_retargeted(retargeted: &Retargeted, character: &Character) -> Gd<Animation> {
    let mut animation = from_clip(&retargeted.clip, character);
    animation.set_loop_mode(if retargeted.is_loop { LoopMode::LINEAR } else { LoopMode::NONE });
    animation.set_meta("velocity", &vector_to_engine(retargeted.velocity).to_variant());
    animation.set_meta("stride_velocity", &vector_to_engine(retargeted.stride_velocity).to_variant());
    for (side, name) in [(Side::Left, "footfalls_left"), (Side::Right, "footfalls_right")] {
        let footfalls = retargeted.footfalls.iter().filter(|footfall| footfall.side == side);
        animation.set_meta(name, &footfalls.map(|footfall| footfall.time).collect::<PackedFloat32Array>().to_variant());
    }
    animation
}

pub(crate) fn bone_path(character: &Character, bone: &str) -> NodePath {
    NodePath::from(&format!("{}:{bone}", character.path))
}

pub(crate) fn add_track<T: Interpolate, const WIDTH: usize>(
    animation: &mut Gd<Animation>,
    kind: TrackType,
    path: &NodePath,
    curve: &Curve<T>,
    numbers: impl Fn(T) -> [f32; WIDTH],
) {
    if curve.is_empty() {
        return;
    }
    let mut keys = Vec::with_capacity(curve.times().len() * (2 + WIDTH));
    for (time, value) in curve.keys() {
        keys.extend([time, 1.0]);
        keys.extend(numbers(value));
    }
    let track = animation.add_track(kind);
    animation.track_set_path(track, path);
    animation.set(&format!("tracks/{track}/keys"), &PackedFloat32Array::from(keys.as_slice()).to_variant());
}
