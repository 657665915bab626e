//! Poses as one continuous curve a channel.

use std::collections::BTreeMap;
use std::f32::consts::{PI, TAU};

use glam::Vec3;
use understudy_figure::{Channel, Figure, Part, Pose, Shape};

pub(super) type Curves = BTreeMap<(Part, Channel), Vec<f32>>;

const ANGLES: [Channel; 3] = [Channel::Pitch, Channel::Yaw, Channel::Roll];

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
        let mut previous = Vec3::ZERO;
        for pose in &mut poses {
            previous = nearest_equivalent(Vec3::from(ANGLES.map(|angle| pose[(part, angle)])), previous);
            ANGLES.into_iter().zip(previous.to_array()).for_each(|(angle, value)| pose[(part, angle)] = value);
        }
    }
    Pose::portable_channels().map(|channel| (channel, poses.iter().map(|pose| pose[channel]).collect())).collect()
}

pub(super) fn pose_at(curves: &Curves, index: usize) -> Pose {
    let mut pose = Pose::default();
    curves.iter().for_each(|(&channel, values)| pose[channel] = values[index]);
    pose
}

fn nearest_equivalent(angles: Vec3, previous: Vec3) -> Vec3 {
    let unwrapped = |angles: Vec3| angles + ((previous - angles) / TAU).round() * TAU;
    let equivalents = [angles, Vec3::new(angles.x + PI, PI - angles.y, angles.z + PI)].map(|equivalent| {
        let mut angles = unwrapped(equivalent);
        // At a quarter turn of yaw, pitch and roll do the same thing, and noise swings both about. Hold the roll.
        let (sine, cosine) = angles.y.sin_cos();
        if cosine.abs() < 0.25 {
            let most = 0.005 / cosine.abs().max(1e-3);
            let held = (previous.z - angles.z).clamp(-most, most);
            angles = unwrapped(angles + Vec3::new(sine * held, 0.0, held));
        }
        angles
    });
    equivalents[usize::from(equivalents[1].distance(previous) < equivalents[0].distance(previous))]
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

/// The channel that stands for this one in a mirror, and its sign there.
pub(super) fn mirror((part, channel): (Part, Channel)) -> ((Part, Channel), f32) {
    let pairs = [(Part::RightArm, Part::LeftArm), (Part::RightLeg, Part::LeftLeg)];
    let other = pairs.into_iter().flat_map(|(right, left)| [(right, left), (left, right)]).find(|pair| pair.0 == part);
    let sign = if matches!(channel, Channel::X | Channel::Yaw | Channel::Roll) { -1.0 } else { 1.0 };
    ((other.map_or(part, |pair| pair.1), channel), sign)
}
