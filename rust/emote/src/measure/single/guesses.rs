//! Which channels one camera cannot see.

use glam::Vec3;
use understudy_figure::{Channel, Figure, Part, Pose};

use crate::measure::refine::Estimate;
use crate::{Filmed, MeasuredTick};

/// A movement of which less than this share crosses the line of sight is not seen.
const ACROSS: f32 = 0.45;
/// Square model pixels. A box of which less shows is hidden.
const HIDDEN: f32 = 6.0;
/// A channel is guessed if it is unseen in this share of the ticks.
const OFTEN: f32 = 0.3;

pub(super) fn channels(filmed: &Filmed, ticks: &[MeasuredTick], estimates: &[Estimate]) -> Vec<(Part, Channel)> {
    let is_unseen = |(part, channel): (Part, Channel), index: usize| {
        let mut nudged = ticks[index].pose;
        nudged[(part, channel)] += 0.02;
        let eye = filmed.camera_at(index as f32).world_to_camera.inverse().transform_point3(Vec3::ZERO);
        let [before, after] = [&ticks[index].pose, &nudged].map(|pose| Figure::new(pose).landmarks(false));
        let moves = before.iter().zip(after).map(|(&before, after)| (after - before, before - eye));
        let (across, whole) = moves
            .fold((0.0, 0.0), |sums, (way, sight)| (sums.0 + way.reject_from(sight).length(), sums.1 + way.length()));
        across < ACROSS * whole || (part != Part::Body && estimates[index].comparison.visible[part as usize] < HIDDEN)
    };
    let is_guessed = |&channel: &(Part, Channel)| {
        (0..ticks.len()).filter(|&index| is_unseen(channel, index)).count() as f32 >= OFTEN * ticks.len() as f32
    };
    Pose::portable_channels().filter(is_guessed).collect()
}
