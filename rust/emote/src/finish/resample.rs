//! From poses at the times of their frames to a pose on every tick.

use understudy_figure::Pose;

use super::curves::{self, Curves};
use crate::{Cycle, MeasuredTick};

/// A loop is stretched to the nearest whole number of ticks, so that its seam is a step like any other.
pub(super) fn on_ticks(ticks: &[MeasuredTick], cycle: Option<Cycle>) -> Vec<Pose> {
    let mut samples: Vec<(f32, Pose)> =
        (0..).zip(ticks).map(|(index, it)| (index as f32 + it.delay, it.pose)).collect();
    let mut wanted: Vec<f32> = (0..ticks.len()).map(|tick| tick as f32).collect();
    if let Some(cycle @ Cycle { lead_in, length }) = cycle {
        let (start, closing) = (lead_in as f32, samples[lead_in].0 + length);
        wanted.splice(lead_in.., (0..cycle.period()).map(|tick| start + tick as f32 * length / cycle.period() as f32));
        samples.retain(|sample| sample.0 < closing - 0.3);
        let again = |(time, pose): (f32, Pose), periods: f32| (time + periods * length, pose);
        let before = samples.last().filter(|_| lead_in == 0).map(|&last| again(last, -1.0));
        let after: Vec<_> = samples.iter().skip(lead_in).take(2).map(|&it| again(it, 1.0)).collect();
        samples = before.into_iter().chain(samples).chain(after).collect();
    }
    // Slow footage has one frame for several ticks.
    samples.dedup_by(|next, before| next.0 < before.0 + 0.01);
    let (times, poses): (Vec<f32>, Vec<Pose>) = samples.into_iter().unzip();
    let at = |values: &[f32]| wanted.iter().map(|&time| spline(&times, values, time)).collect();
    let resampled: Curves =
        curves::from_poses(&poses).into_iter().map(|(channel, values)| (channel, at(&values))).collect();
    (0..wanted.len()).map(|index| curves::pose_at(&resampled, index)).collect()
}

/// Catmull-Rom, on uneven times. Beyond the ends it holds.
fn spline(times: &[f32], values: &[f32], time: f32) -> f32 {
    let next = times.partition_point(|&own| own <= time);
    if next == 0 || next == times.len() {
        return values[next.saturating_sub(1)];
    }
    let span = times[next] - times[next - 1];
    let rise = |at: usize| {
        let (from, to) = (at.saturating_sub(1), (at + 1).min(times.len() - 1));
        span * (values[to] - values[from]) / (times[to] - times[from])
    };
    let (along, step) = ((time - times[next - 1]) / span, values[next] - values[next - 1]);
    let bulge = (rise(next - 1) - step) * (1.0 - along) + (step - rise(next)) * along;
    values[next - 1] + along * step + along * (1.0 - along) * bulge
}
