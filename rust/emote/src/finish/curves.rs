//! Poses as one continuous curve a channel.

use std::collections::BTreeMap;

use understudy_figure::{Channel, Figure, Part, Pose, Shape};

pub(super) type Curves = BTreeMap<(Part, Channel), Vec<f32>>;

/// What a channel may be off by: a degree, or a tenth of a model pixel.
pub(super) fn tolerance((part, channel): (Part, Channel)) -> f32 {
    match part {
        _ if channel.is_angle() => 1f32.to_radians(),
        Part::Body => 0.1 / Pose::BLOCK,
        _ => 0.1,
    }
}

/// The players interpolate raw angles, so each pose takes the equivalent Euler angles nearest to the one before.
pub(super) fn from_poses(poses: &[Pose]) -> Curves {
    let mut poses = poses.to_vec();
    for part in Part::ALL {
        let mut previous = Pose::default();
        for pose in &mut poses {
            pose.unwind(part, &previous);
            hold_roll(pose, part, &previous);
            previous = *pose;
        }
    }
    Pose::portable_channels().map(|channel| (channel, poses.iter().map(|pose| pose[channel]).collect())).collect()
}

pub(super) fn pose_at(curves: &Curves, index: usize) -> Pose {
    let mut pose = Pose::default();
    curves.iter().for_each(|(&channel, values)| pose[channel] = values[index]);
    pose
}

/// At a quarter turn of yaw, pitch and roll do the same thing, and noise swings both about.
fn hold_roll(pose: &mut Pose, part: Part, previous: &Pose) {
    let (sine, cosine) = pose[(part, Channel::Yaw)].sin_cos();
    if cosine.abs() < 0.25 {
        let most = 0.005 / cosine.abs().max(1e-3);
        let held = (previous[(part, Channel::Roll)] - pose[(part, Channel::Roll)]).clamp(-most, most);
        pose[(part, Channel::Pitch)] += sine * held;
        pose[(part, Channel::Roll)] += held;
        pose.unwind(part, previous);
    }
}

/// Puts the lowest point of the whole motion on the ground, and the figure over the origin.
pub(super) fn put_on_ground(curves: &mut Curves, is_loop: bool, is_slim: bool) {
    let count = curves[&(Part::Body, Channel::Y)].len();
    let lowest_of = |index| {
        let figure = Figure::new(&pose_at(curves, index));
        // A knee or an elbow is two pixels thick round its landmark.
        let joints =
            Part::BOXES[2..].iter().map(|&part| figure.point(part, is_slim, Shape::of(part, is_slim).centre).y - 2.0);
        figure.landmarks(is_slim).into_iter().map(|point| point.y).chain(joints).fold(f32::MAX, f32::min)
    };
    let lowest = (0..count).map(lowest_of).fold(f32::MAX, f32::min);
    for channel in [Channel::X, Channel::Y, Channel::Z] {
        let Some(values) = curves.get_mut(&(Part::Body, channel)) else { continue };
        let origin = match channel {
            Channel::Y => lowest / Pose::BLOCK,
            _ if is_loop => mean(values),
            _ => values[0],
        };
        values.iter_mut().for_each(|value| *value -= origin);
    }
}

pub(super) fn mean(values: &[f32]) -> f32 {
    values.iter().sum::<f32>() / values.len() as f32
}
