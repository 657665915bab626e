//! Clips to and from `Animation`.
//!
//! Keys cross in bulk, through the `tracks/N/keys` property in which the engine stores them: for each key, its time,
//! its transition and its value.

use std::collections::{BTreeMap, HashMap};

use glam::{Quat, Vec3, Vec4};
use godot::classes::Animation;
use godot::classes::animation::{InterpolationType, LoopMode, TrackType};
use godot::prelude::*;
use understudy_motion::{Clip, ClipInfo, Curve, Interpolate, Marker, RootMotion, Side, Track, limits};

use super::{blend_shapes, vector_from_engine, vector_to_engine};
use understudy_catalog::{Character, VIRTUAL_ROOT};

/// The metadata that holds a clip's [`ClipInfo`], as JSON. Markers are the `Animation`'s own.
const INFO: &str = "understudy_info";
const VELOCITIES: [&str; 2] = ["velocity", "stride_velocity"];

/// `clip` is keyed on the character's skeleton.
pub(crate) fn from_clip(clip: &Clip, character: &Character) -> Gd<Animation> {
    let mut animation = Animation::new_gd();
    animation.set_name(&clip.name);
    animation.set_length(clip.duration);
    animation.set_step(1.0 / clip.frame_rate);
    for track in &clip.tracks {
        let bone = &character.skeleton.bones()[track.bone].name;
        if bone == VIRTUAL_ROOT && clip.info.root_motion != RootMotion::RootBone {
            continue;
        }
        let path = NodePath::from(&format!("{}:{bone}", character.path));
        let position = |translation: Vec3| (translation / character.motion_scale).to_array();
        add_track(&mut animation, TrackType::POSITION_3D, &path, &track.translation, position);
        add_track(&mut animation, TrackType::ROTATION_3D, &path, &track.rotation, |rotation| rotation.to_array());
        add_track(&mut animation, TrackType::SCALE_3D, &path, &track.scale, |scale| scale.to_array());
    }
    blend_shapes::add_tracks(&mut animation, &clip.expressions, character);
    set_info(&mut animation, &clip.info);
    animation
}

/// Whole, and also as the metadata that games read.
fn set_info(animation: &mut Gd<Animation>, info: &ClipInfo) {
    animation.set_loop_mode(if info.is_loop { LoopMode::LINEAR } else { LoopMode::NONE });
    for (name, velocity) in VELOCITIES.into_iter().zip([info.velocity, info.stride_velocity]) {
        animation.set_meta(name, &vector_to_engine(velocity).to_variant());
    }
    for (side, name) in [(Side::Left, "footfalls_left"), (Side::Right, "footfalls_right")] {
        let footfalls = info.footfalls.iter().filter(|footfall| footfall.side == side);
        animation.set_meta(name, &footfalls.map(|footfall| footfall.time).collect::<PackedFloat32Array>().to_variant());
    }
    info.markers.iter().for_each(|marker| add_marker(animation, &marker.name, marker.time.into()));
    let json = serde_json::to_string(&ClipInfo { markers: Vec::new(), ..info.clone() }).unwrap_or_default();
    animation.set_meta(INFO, &json.to_variant());
}

pub(crate) fn has_info(animation: &Gd<Animation>) -> bool {
    animation.has_meta(INFO)
}

/// Without the markers. None for an animation that does not hold one.
pub(crate) fn info_of(animation: &Gd<Animation>) -> Option<ClipInfo> {
    serde_json::from_str(&has_info(animation).then(|| animation.get_meta(INFO))?.to_string()).ok()
}

/// The metadata `velocity` and `stride_velocity`, which is all that an animation of release 0.1 says of its travel.
pub(crate) fn stated_velocities(animation: &Gd<Animation>) -> [Option<Vec3>; 2] {
    VELOCITIES
        .map(|name| animation.has_meta(name).then(|| animation.get_meta(name))?.try_to().ok().map(vector_from_engine))
}

/// The engine has one marker at each time, so a second goes the least bit beside the first.
pub(crate) fn add_marker(animation: &mut Gd<Animation>, name: &str, time: f64) {
    let step = 3e-5 * time.max(1.0) * if time < f64::from(animation.get_length()) / 2.0 { 1.0 } else { -1.0 };
    let times: Vec<f64> = markers_of(animation).filter(|other| other.name != name).map(|it| it.time.into()).collect();
    let is_free = |time: &f64| times.iter().all(|taken| (taken - time).abs() > step.abs() / 2.0);
    let free = (0..=2 * times.len()).map(|steps| time + step * steps as f64).find(is_free);
    animation.add_marker(name, free.unwrap_or(time));
}

pub(crate) fn markers_of(animation: &Gd<Animation>) -> impl Iterator<Item = Marker> {
    let marker =
        |name: GString| Marker { time: animation.get_marker_time(&StringName::from(&name)) as f32, name: name.into() };
    animation.get_marker_names().to_vec().into_iter().map(marker)
}

pub(super) fn add_track<T: Interpolate, const WIDTH: usize>(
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

/// The bone that a track moves, if it moves one.
pub(crate) fn bone_of(animation: &Gd<Animation>, track: i32) -> Option<String> {
    let is_transform = [TrackType::POSITION_3D, TrackType::ROTATION_3D, TrackType::SCALE_3D]
        .contains(&animation.track_get_type(track));
    let path = animation.track_get_path(track);
    (is_transform && path.get_subname_count() == 1).then(|| path.get_concatenated_subnames().to_string())
}

/// The tracks that move the character's bones.
pub(crate) fn to_clip(animation: &Gd<Animation>, character: &Character) -> Clip {
    let bones: HashMap<&str, usize> =
        character.skeleton.bones().iter().map(|bone| bone.name.as_str()).zip(0..).collect();
    let step = animation.get_step();
    let frame_rate = if (1.0 / 240.0..=1.0 / 20.0).contains(&step) { (1.0 / step).round() } else { 30.0 };
    let mut tracks: BTreeMap<usize, Track> = BTreeMap::new();
    let enabled = (0..animation.get_track_count()).filter(|&index| animation.track_is_enabled(index));
    // A weapon's skeleton may have a bone of the same name as the body's, which has the most tracks.
    let mut by_node: BTreeMap<String, Vec<(i32, usize)>> = BTreeMap::new();
    for (index, &bone) in enabled.filter_map(|index| Some((index, bones.get(bone_of(animation, index)?.as_str())?))) {
        by_node.entry(animation.track_get_path(index).get_concatenated_names().into()).or_default().push((index, bone));
    }
    for (index, bone) in by_node.into_values().max_by_key(Vec::len).unwrap_or_default() {
        let track = tracks.entry(bone).or_insert_with(|| Track { bone, ..Track::default() });
        let reader = Reader { animation, index, frame_rate };
        match animation.track_get_type(index) {
            TrackType::POSITION_3D => {
                let sample = |time| animation.position_track_interpolate(index, time).to_array();
                track.translation = reader.curve(sample, |numbers| Vec3::from(numbers) * character.motion_scale);
            }
            TrackType::SCALE_3D => {
                track.scale = reader.curve(|time| animation.scale_track_interpolate(index, time).to_array(), Vec3::from)
            }
            _ => {
                let sample = |time| {
                    let Quaternion { x, y, z, w } = animation.rotation_track_interpolate(index, time);
                    [x, y, z, w]
                };
                track.rotation =
                    reader.curve(sample, |numbers| Quat::from_vec4(Vec4::from(numbers).normalize_or(Vec4::W)));
            }
        }
    }
    Clip::new(animation.get_name().to_string(), animation.get_length(), frame_rate, tracks.into_values().collect())
}

pub(super) struct Reader<'a> {
    pub animation: &'a Gd<Animation>,
    pub index: i32,
    pub frame_rate: f32,
}

impl Reader<'_> {
    /// The keys themselves where straight lines join them, and otherwise what the engine makes of them.
    pub(super) fn curve<T: Interpolate, const WIDTH: usize>(
        &self,
        sample: impl Fn(f64) -> [f32; WIDTH],
        value: impl Fn([f32; WIDTH]) -> T,
    ) -> Curve<T> {
        let (animation, length) = (self.animation, self.animation.get_length());
        let stored: PackedFloat32Array = match animation.track_is_compressed(self.index) {
            true => PackedFloat32Array::new(),
            false => animation.get(&format!("tracks/{}/keys", self.index)).try_to().unwrap_or_default(),
        };
        let keys = stored.as_slice().chunks_exact(2 + WIDTH);
        let is_linear = animation.track_get_interpolation_type(self.index) == InterpolationType::LINEAR
            && keys.len() == animation.track_get_key_count(self.index) as usize
            && keys.clone().all(|key| key[1] == 1.0);
        let sampled = |time: f32| (time, value(sample(f64::from(time))));
        if !is_linear {
            let last = ((length.min(limits::DURATION) * self.frame_rate).ceil() as usize).max(1);
            return (0..=last).map(|frame| sampled(length * frame as f32 / last as f32)).collect();
        }
        let mut curve: Curve<T> = keys.map(|key| (key[0], value(std::array::from_fn(|at| key[2 + at])))).collect();
        // A loop without a closing key runs on into its first.
        let is_open = curve.times().len() > 1 && curve.times()[curve.times().len() - 1] < length - 1e-4;
        if is_open && animation.get_loop_mode() == LoopMode::LINEAR {
            curve.push(length, sampled(length).1);
        }
        curve
    }
}

/// Copies what a clip has no place for: tracks that move no bone, the colours of markers, and the metadata that `to` does not have.
pub(crate) fn copy_extras(from: &Gd<Animation>, to: &mut Gd<Animation>, with_blend_shapes: bool) {
    let is_wanted = |&track: &i32| with_blend_shapes || from.track_get_type(track) != TrackType::BLEND_SHAPE;
    for track in (0..from.get_track_count()).filter(|&track| bone_of(from, track).is_none()).filter(is_wanted) {
        from.clone().copy_track(track, &*to);
    }
    for marker in from
        .get_marker_names()
        .as_slice()
        .iter()
        .map(StringName::from)
        .filter(|it| to.has_marker(it))
        .collect::<Vec<_>>()
    {
        to.set_marker_color(&marker, from.get_marker_color(&marker));
    }
    for name in from.get_meta_list().iter_shared() {
        if !to.has_meta(&name) {
            to.set_meta(&name, &from.get_meta(&name));
        }
    }
}
