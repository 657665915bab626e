//! Composites: one clip made of masked parts of others.

mod error;
mod info;
mod layer;
mod mask;
mod mixer;
mod playback;
mod schedule;
mod shares;

use understudy_motion::pose::LocalPose;
use understudy_motion::{
    Clip, Curve, Humanoid, Interpolate, RootMotion, Skeleton, Track, Transform, invariants, limits,
};

pub use self::error::Error;
pub use self::layer::Layer;
use self::mask::Body;
pub use self::mask::Mask;
use self::mixer::Mixer;
use self::schedule::Schedule;
pub use self::shares::claims;
use self::shares::{Channel, Shares};

/// Frames a second. A composite is sampled as finely as its quickest layer, within these.
const FRAME_RATES: [f32; 2] = [30.0, 120.0];

/// Bakes `layers`, whose clips are keyed on `skeleton`, into a loop of `duration` seconds; 0 for the longest layer's.
///
/// The first layer that keys a track has it, except that a [`Mask::Lower`] always has the hips. Each clip's `info` says
/// where its travel is. Legs that step change pace a little, to run a whole number of cycles.
pub fn compose(
    skeleton: &Skeleton,
    humanoid: Option<&Humanoid>,
    layers: &[Layer],
    duration: f32,
) -> Result<Clip, Error> {
    if !(1..=limits::LAYERS).contains(&layers.len()) {
        return Err(Error::LayerCount(layers.len()));
    }
    layers.iter().try_for_each(Layer::check)?;
    if !(0.0..=limits::DURATION).contains(&duration) {
        return Err(Error::Duration(duration));
    }
    let longest = layers.iter().map(Layer::length).fold(0.0, f32::max);
    let duration = if duration > 0.0 { duration } else { longest }.max(schedule::SHORTEST);
    let rates = layers.iter().map(|layer| layer.clip.frame_rate * layer.speed.abs());
    let frame_rate = rates.fold(FRAME_RATES[0], f32::max).min(FRAME_RATES[1]);
    let last = limits::frame_count(duration, frame_rate, skeleton.bones().len())? - 1;

    let body = Body { skeleton, humanoid };
    let shares = Shares::new(&body, layers)?;
    let schedule = |(index, layer)| Schedule::new(layer, duration, shares.of_legs(index) > 0.0);
    let schedules: Vec<Schedule> = layers.iter().enumerate().map(schedule).collect();

    let mut mixer = Mixer::new(&body, layers, &schedules, &shares);
    let mut tracks: Vec<Track> = (0..skeleton.bones().len()).map(|bone| Track { bone, ..Track::default() }).collect();
    for frame in 0..=last {
        let time = (f64::from(duration) * frame as f64 / last as f64) as f32;
        add_keys(&mut tracks, &shares, time, mixer.pose_at(time));
    }
    for track in &mut tracks {
        if !track.is_finite() {
            return Err(understudy_motion::Error::NotFinite(skeleton.bones()[track.bone].name.clone()).into());
        }
        collapse_if_constant(&mut track.translation);
        collapse_if_constant(&mut track.rotation);
        collapse_if_constant(&mut track.scale);
    }

    let info = info::combine(layers, &schedules, &shares);
    let clip = Clip { info, ..Clip::new("Composite", duration, frame_rate, tracks) };
    let travels = layers.iter().any(|layer| layer.clip.info.root_motion != RootMotion::InPlace);
    debug_assert_eq!(invariants::check(&clip, skeleton, |bone| travels && body.is_base(bone)), Ok(()));
    Ok(clip)
}

/// Only what some layer writes is keyed.
fn add_keys(tracks: &mut [Track], shares: &Shares, time: f32, pose: &LocalPose<Transform>) {
    for (track, local) in tracks.iter_mut().zip(pose.iter()) {
        if shares.is_written(track.bone, Channel::Translation) {
            track.translation.push(time, local.translation);
        }
        if shares.is_written(track.bone, Channel::Rotation) {
            track.rotation.push(time, local.rotation.normalize());
        }
        if shares.is_written(track.bone, Channel::Scale) {
            track.scale.push(time, local.scale);
        }
    }
}

fn collapse_if_constant<T: Interpolate + PartialEq>(curve: &mut Curve<T>) {
    if let [first, others @ ..] = curve.values()
        && others.iter().all(|value| value == first)
    {
        *curve = Curve::constant(*first);
    }
}
