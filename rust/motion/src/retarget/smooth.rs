//! Taking the jitter out of motion capture.

use glam::Quat;

use crate::pose::Frames;
use crate::statistics::Gaussian;
use crate::transform::{Rigid, rotation_vector};

/// A Gaussian blur over about `seconds`. A closed loop is continued through each end by another lap. Any other motion
/// is reflected about that end, so its first and last poses stay, and so does a steady speed.
pub(super) fn smooth(motion: &mut Frames, seconds: f32, is_loop: bool) {
    let gaussian = Gaussian::new(seconds / 2.0 / motion.step(), motion.last_frame());
    let radius = gaussian.radius();
    if radius == 0 {
        return;
    }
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
        for (centre, pose) in (radius..).zip(motion.poses_mut()) {
            let Rigid { rotation, position } = padded[centre];
            let turn =
                gaussian.shift(centre, padded.len(), |at| rotation_vector(padded[at].rotation * rotation.conjugate()));
            pose[bone].rotation = (Quat::from_scaled_axis(turn) * rotation).normalize();
            pose[bone].position += gaussian.shift(centre, padded.len(), |at| padded[at].position - position);
        }
    }
}
