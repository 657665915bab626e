//! Taking the jitter out of motion capture.

use glam::{Quat, Vec3};

use crate::motion::Motion;
use crate::transform::{Rigid, rotation_vector};

/// A Gaussian blur over about `seconds`. A closed loop is continued through each end by another lap. Any other motion
/// is reflected about that end, so its first and last poses stay, and so does a steady speed.
pub(super) fn smooth(motion: &mut Motion, seconds: f32, is_loop: bool) {
    let deviation = seconds / 2.0 / motion.step();
    let radius = ((3.0 * deviation) as usize).min(motion.last_frame());
    if radius == 0 {
        return;
    }
    let weights: Vec<f32> = (1..=radius).map(|away| (-0.5 * (away as f32 / deviation).powi(2)).exp()).collect();
    let total = 1.0 + 2.0 * weights.iter().sum::<f32>();
    for bone in 0..motion.pose(0).len() {
        let track: Vec<Rigid> = motion.poses().map(|pose| pose[bone]).collect();
        let last = track.len() - 1;
        let lap = track[last] * track[0].inverse();
        let before = (1..=radius)
            .rev()
            .map(|away| if is_loop { lap.inverse() * track[last - away] } else { track[away].lerp(track[0], 2.0) });
        let after = (1..=radius)
            .map(|away| if is_loop { lap * track[away] } else { track[last - away].lerp(track[last], 2.0) });
        let padded: Vec<Rigid> = before.chain(track.iter().copied()).chain(after).collect();
        for (pose, window) in motion.poses_mut().zip(padded.windows(2 * radius + 1)) {
            let centre = window[radius];
            let (mut turn, mut shift) = (Vec3::ZERO, Vec3::ZERO);
            for (away, weight) in (1..).zip(&weights) {
                for neighbour in [window[radius - away], window[radius + away]] {
                    turn += rotation_vector(neighbour.rotation * centre.rotation.conjugate()) * *weight;
                    shift += (neighbour.position - centre.position) * *weight;
                }
            }
            pose[bone].rotation = (Quat::from_scaled_axis(turn / total) * centre.rotation).normalize();
            pose[bone].position += shift / total;
        }
    }
}
