//! When a take starts and ends, and at what rate it was keyed. What a file declares of either may be a leftover.

use std::collections::HashMap;

use understudy_motion::{Warning, limits};

use super::keys::{Keys, changes};
use crate::frame_rate;

/// The first and last frames of a new scene's timeline in Maya, 3ds Max, MotionBuilder and Blender.
const DEFAULT_TIMELINES: [(f64, f64); 7] =
    [(1.0, 24.0), (1.0, 48.0), (1.0, 120.0), (1.0, 200.0), (0.0, 100.0), (0.0, 150.0), (1.0, 250.0)];
/// Shares of a take's motion. A range that holds less than the first is suspect, and so is a default timeline that
/// holds less than the second. Animators key a little past both ends of a cycle.
const MOST_OF_THE_MOTION: f64 = 0.5;
const NEARLY_ALL_THE_MOTION: f64 = 0.9;
/// Degrees by which the angles at the two ends of a cycle differ on average. A cut at random gives ten times this.
const CYCLE_GAP: f64 = 0.5;
/// Degrees or file units within which a curve ends where it began.
const RETURNED: f64 = 0.01;
/// Frames by which a range may outlast its keys through rounding, or a missing closing key.
const FRAMES_OF_SLACK: f64 = 1.5;
/// Seconds. A still pose looks the same however long it is, so a wild range is no reason to refuse it.
const LONGEST_POSE: f64 = 60.0;
/// Keys a second. Slower ones were set by hand, and faster ones are an exporter's oversampling.
const BAKED_RATES: std::ops::RangeInclusive<f32> = 20.0..=240.0;
/// Fewer keys than this may be evenly spaced by chance.
const FEWEST_BAKED_KEYS: usize = 8;

pub(super) struct Timing {
    /// Seconds on the file's timeline.
    pub start: f64,
    pub end: f64,
    pub frame_rate: f32,
    pub warning: Option<Warning>,
}

/// For each of the scene's takes, whose `keys` are given in order.
pub(super) fn of_takes(scene: &ufbx::Scene, keys: &[Keys]) -> Vec<Timing> {
    // Some exporters give every take all the keys of one timeline, and tell the takes apart by range alone.
    let bits = |(start, end): (f64, f64)| (start.to_bits(), end.to_bits());
    let mut ranges_by_span: HashMap<_, Vec<_>> = HashMap::new();
    for (stack, keys) in scene.anim_stacks.iter().zip(keys) {
        ranges_by_span.entry(keys.span().map(bits)).or_default().push(bits(declared_range(stack)));
    }
    ranges_by_span.values_mut().for_each(Vec::dedup);
    let timing = |(stack, keys): (&ufbx::AnimStack, &Keys)| {
        let is_one_of_several_cuts = ranges_by_span[&keys.span().map(bits)].len() > 1;
        of_take(stack, keys, rate(&scene.settings, keys), is_one_of_several_cuts)
    };
    scene.anim_stacks.into_iter().zip(keys).map(timing).collect()
}

fn declared_range(stack: &ufbx::AnimStack) -> (f64, f64) {
    (stack.time_begin, stack.time_end.max(stack.time_begin))
}

/// The rate that the file states, unless its frames would fall between baked keys.
fn rate(settings: &ufbx::SceneSettings, keys: &Keys) -> f32 {
    let is_stated = settings.props.find_prop("TimeMode").is_some() && settings.time_mode != ufbx::TimeMode::Default;
    let stated = Some(settings.frames_per_second as f32);
    let stated = stated.filter(|rate| is_stated && (1.0..=limits::FRAME_RATE).contains(rate));
    let densest = keys.moving_curves.iter().map(|curve| &curve.keyframes).max_by_key(|keys| keys.len());
    let times: Vec<f64> = densest.iter().flat_map(|keys| keys.iter()).map(|key| key.time).collect();
    let baked = frame_rate::of_keys(&times).filter(|rate| BAKED_RATES.contains(rate));
    match (stated, baked) {
        (Some(stated), Some(baked)) => {
            let frames_a_key = stated / baked;
            let hits_every_key = (frames_a_key - frames_a_key.round()).abs() < 0.01;
            if hits_every_key || times.len() < FEWEST_BAKED_KEYS { stated } else { baked }
        }
        _ => stated.or(baked).unwrap_or(frame_rate::USUAL),
    }
}

fn of_take(stack: &ufbx::AnimStack, keys: &Keys, frame_rate: f32, is_one_of_several_cuts: bool) -> Timing {
    let (start, end) = declared_range(stack);
    let timing = |start, end, warning| Timing { start, end, frame_rate, warning };
    let Some((first_key, last_key)) = keys.span() else { return timing(start, end.min(start + LONGEST_POSE), None) };
    if end <= start || first_key >= end || last_key <= start {
        return timing(first_key, last_key, None);
    }

    let frame = 1.0 / f64::from(frame_rate);
    let share = if is_one_of_several_cuts { 1.0 } else { share_of_motion(keys, start, end) };
    let is_at = |time: f64, number: f64| (time / frame - number).abs() < 0.5;
    let is_default = DEFAULT_TIMELINES.iter().any(|&(first, last)| is_at(start, first) && is_at(end, last));
    // A range that starts later was chosen by someone.
    let is_suspect = (is_default && share < NEARLY_ALL_THE_MOTION)
        || (start < FRAMES_OF_SLACK * frame && share < MOST_OF_THE_MOTION);
    let take = stack.element.name.to_string();
    let [declared_milliseconds, keyed_milliseconds] = [end - start, last_key - first_key].map(|it| (it * 1e3) as u32);
    if is_suspect && !is_cycle(keys, start, end) {
        let warning = Warning::TakeRangeIgnored { take, declared_milliseconds, keyed_milliseconds };
        return timing(first_key, last_key, Some(warning));
    }
    let warning = Warning::KeysOutsideTake { take, declared_milliseconds, keyed_milliseconds };
    let outlasts_a_loop = last_key < end - FRAMES_OF_SLACK * frame && keys.moving_curves.iter().copied().all(returns);
    timing(start, if outlasts_a_loop { last_key } else { end }, (share < MOST_OF_THE_MOTION).then_some(warning))
}

/// Counted in changes from key to key, so that a stray key or a long hold weighs next to nothing.
fn share_of_motion(keys: &Keys, start: f64, end: f64) -> f64 {
    let pairs = keys.moving_curves.iter().flat_map(|curve| curve.keyframes.windows(2)).filter(|pair| changes(pair));
    let (inside, all) = pairs.fold((0_u32, 0_u32), |(inside, all), pair| {
        (inside + u32::from(pair[1].time > start && pair[0].time < end), all + 1)
    });
    f64::from(inside) / f64::from(all)
}

fn is_cycle(keys: &Keys, start: f64, end: f64) -> bool {
    let gap = |curve: &&ufbx::AnimCurve| {
        let turn = ufbx::evaluate_curve(curve, end, 0.0) - ufbx::evaluate_curve(curve, start, 0.0);
        ((turn + 180.0).rem_euclid(360.0) - 180.0).abs()
    };
    // A take that opens by standing still also ends its range as it began it.
    let swings = |curve: &&ufbx::AnimCurve| {
        let opening = ufbx::evaluate_curve(curve, start, 0.0);
        let mut inside = curve.keyframes.iter().filter(|key| (start..end).contains(&key.time));
        inside.any(|key| (key.value - opening).abs() > 10.0 * CYCLE_GAP)
    };
    let swinging: Vec<_> = keys.angle_curves.iter().copied().filter(swings).collect();
    swinging.iter().map(gap).sum::<f64>() < CYCLE_GAP * swinging.len() as f64
}

fn returns(curve: &ufbx::AnimCurve) -> bool {
    let ends = curve.keyframes.first().zip(curve.keyframes.last());
    ends.is_some_and(|(first, last)| (first.value - last.value).abs() < RETURNED)
}
